//! A comparison of two folders as pages of its own.

use std::fs;
use std::path::Path;

use ragtrial_core::{Error, Language, Result};
use serde::Serialize;

use super::{Comparison, Obstacle, wording};
use crate::messages::Messages;
use crate::render::render;
use crate::view::compare::{Section, Subject, findings_of, section};
use crate::view::findings::Finding;
use crate::{plot, terminal};

#[derive(Serialize)]
struct Page {
    name: String,
    findings: Vec<Finding>,
    compare: Section,
    footer: String,
}

impl Comparison {
    /// Writes `compare.html`, `compare.md` and their plot into an existing folder, and returns the
    /// summary for a terminal. `names` are BASE's and NEW's.
    pub fn write(&self, out: &Path, names: [&str; 2], language: Language) -> Result<String> {
        let (words, subject) = (&Messages::of(language), Subject::Folders(names));
        let page = Page {
            name: words.fill(
                "compare.heading",
                &[("base", &names[0]), ("new", &names[1])],
            ),
            findings: findings_of(self, subject, words),
            compare: section(self, subject, words)?,
            footer: words.fill("compare.footer", &[("version", &env!("CARGO_PKG_VERSION"))]),
        };
        // An earlier comparison's plot must not stand beside one that has none.
        for kind in ["svg", "png"] {
            let _ = fs::remove_file(out.join("plots/differences").with_extension(kind));
        }
        let undrawn = plot::save(page.compare.plots.iter(), out, words)?;
        for (file, template) in [
            ("compare.html", "html/compare_page.html"),
            ("compare.md", "markdown/compare_page.md"),
        ] {
            let (path, text) = (out.join(file), render(template, &page, words)?);
            fs::write(&path, text).map_err(|cause| Error::cannot_write(&path, cause))?;
        }
        let undrawn: String = undrawn
            .iter()
            .map(|text| terminal::paragraph(text))
            .collect();
        Ok(terminal::compare::folders(self, names, words) + &undrawn)
    }
}

impl Obstacle {
    pub fn describe(&self, language: Language) -> String {
        wording::obstacle(self, &Messages::of(language))
    }
}
