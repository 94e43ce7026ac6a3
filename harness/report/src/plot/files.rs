//! Saves each plot as an SVG file, and as a PNG file beside it.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use ragtrial_core::{Error, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Group, Node, Options, Resolvers, Tree};

use super::Plot;
use super::fonts::{FONTS, Fonts};
use crate::messages::Messages;

const SCALE: f32 = 2.0;
/// Hundreds of arms make a picture that fills memory, and that few viewers open.
const MOST_PIXELS_TALL: u32 = 16_000;
const MOST_CHARACTERS_NAMED: usize = 8;

enum Picture {
    Png(Vec<u8>),
    NoFontFor(BTreeSet<char>),
    TooTall,
}

/// Writes the plots under `root`. Returns sentences on the PNG files that could not be drawn.
pub fn save<'a>(
    plots: impl IntoIterator<Item = &'a Plot>,
    root: &Path,
    words: &Messages,
) -> Result<Vec<String>> {
    save_with(&FONTS, plots, root, words)
}

fn save_with<'a>(
    fonts: &Fonts,
    plots: impl IntoIterator<Item = &'a Plot>,
    root: &Path,
    words: &Messages,
) -> Result<Vec<String>> {
    let (mut without_font, mut too_tall, mut lacking) = (Vec::new(), Vec::new(), BTreeSet::new());
    for plot in plots {
        write(&root.join(&plot.path), plot.svg.as_bytes())?;
        let name = plot.path.replace(".svg", ".png");
        let path = root.join(&name);
        let picture = draw(&plot.svg, fonts)
            .map_err(|cause| Error::unfinished(format!("cannot draw {name}: {cause}")))?;
        match picture {
            Picture::Png(bytes) => {
                write(&path, &bytes)?;
                continue;
            }
            Picture::NoFontFor(characters) => {
                lacking.extend(characters);
                without_font.push(name);
            }
            Picture::TooTall => too_tall.push(name),
        }
        // An earlier picture, perhaps in another language, must not pass for this one.
        if path.exists() {
            fs::remove_file(&path).map_err(|e| Error::cannot_write(&path, e))?;
        }
    }
    let characters: String = lacking.into_iter().take(MOST_CHARACTERS_NAMED).collect();
    let left_out = [
        ("charts.png.no_font", without_font),
        ("charts.png.too_tall", too_tall),
    ];
    let left_out = left_out.into_iter().filter(|(_, files)| !files.is_empty());
    let sentences = left_out.map(|(key, files)| {
        words.fill(
            key,
            &[
                ("files", &words.list(files)),
                ("characters", &characters),
                ("pixels", &MOST_PIXELS_TALL),
            ],
        )
    });
    Ok(sentences.collect())
}

fn draw(svg: &str, fonts: &Fonts) -> io::Result<Picture> {
    let resolvers = Resolvers {
        font: fonts,
        ..Resolvers::default()
    };
    let options = Options {
        // Kerning is a quarter of the work, and hardly shows in short labels.
        style_sheet: Some("text { font-kerning: none }".into()),
        ..Options::default()
    };
    let tree = Tree::from_str(svg, &options, &resolvers).map_err(io::Error::other)?;
    let lacking = lacking(tree.root());
    if !lacking.is_empty() {
        return Ok(Picture::NoFontFor(lacking));
    }
    let size = tree.size();
    let [width, height] = [size.width(), size.height()].map(|side| (side * SCALE) as u32);
    if height > MOST_PIXELS_TALL {
        return Ok(Picture::TooTall);
    }
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| io::Error::other("it is empty"))?;
    let scale = Transform::from_scale(SCALE, SCALE);
    resvg::render(&tree, scale, &mut pixels.as_mut());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    // The paper is opaque, so premultiplied colours are the plain ones.
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data())?;
    writer.finish()?;
    Ok(Picture::Png(bytes))
}

/// The characters that would be drawn as empty boxes, which is every font's glyph 0.
fn lacking(group: &Group) -> BTreeSet<char> {
    let of_node = |node: &Node| match node {
        Node::Group(inner) => lacking(inner),
        Node::Text(text) => (text.layouted().iter())
            .flat_map(|span| &span.positioned_glyphs)
            .filter(|glyph| glyph.id.0 == 0)
            .flat_map(|glyph| glyph.text.chars())
            .collect(),
        _ => BTreeSet::new(),
    };
    group.children().iter().flat_map(of_node).collect()
}

/// Whole or not at all.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_added_extension("partial");
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&partial, bytes))
        .and_then(|()| fs::rename(&partial, path))
        .map_err(|e| Error::cannot_write(path, e))
}

#[cfg(test)]
mod tests {
    use resvg::usvg::fontdb::Database;

    use super::*;
    use crate::plot::canvas::{self, Heading};

    fn plot(title: &str, height: i32) -> Plot {
        let heading = Heading {
            name: "p".into(),
            title: title.into(),
            legend: Vec::new(),
        };
        canvas::draw(heading, height, |_, _| Ok(())).unwrap()
    }

    fn saved(fonts: &Fonts, plot: Plot, root: &Path) -> String {
        let said = save_with(fonts, [&plot], root, &Messages::english());
        said.unwrap().concat()
    }

    #[test]
    fn latin_text_is_drawn_at_twice_the_size_without_looking_for_system_fonts() {
        let (root, fonts) = (tempfile::tempdir().unwrap(), Fonts::with(|| panic!()));
        assert_eq!(saved(&fonts, plot("Café – κ ≥ 1", 0), root.path()), "");
        let picture = Pixmap::load_png(root.path().join("plots/p.png")).unwrap();
        assert_eq!((picture.width(), picture.height()), (880, 128));
        let ink = picture.pixels().iter().filter(|pixel| pixel.red() < 64);
        assert!(ink.count() > 500);
    }

    #[test]
    fn a_character_that_no_font_has_is_named_and_leaves_no_old_picture() {
        let (root, fonts) = (tempfile::tempdir().unwrap(), Fonts::with(Database::new));
        saved(&fonts, plot("Recall", 0), root.path());
        let said = saved(&fonts, plot("Recall 召", 0), root.path());
        assert!(
            said.contains("plots/p.png") && said.contains('召'),
            "{said}"
        );
        assert!(!root.path().join("plots/p.png").exists());
        assert!(root.path().join("plots/p.svg").exists());
    }

    #[test]
    fn a_plot_too_tall_to_draw_is_named() {
        let root = tempfile::tempdir().unwrap();
        let said = saved(&FONTS, plot("Recall", 100_000), root.path());
        assert!(said.contains("plots/p.png") && said.contains("16000"));
    }
}
