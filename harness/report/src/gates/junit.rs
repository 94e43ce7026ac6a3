//! JUnit XML, as CI servers read it.

use ragtrial_core::Language;

use super::GateResult;
use super::view::Line;
use crate::messages::Messages;
use crate::text::one_line;

/// One suite called `name`, with a case for each result.
pub fn junit(name: &str, results: &[GateResult], language: Language) -> String {
    let words = Messages::of(language);
    let failures = results.iter().filter(|result| !result.passed).count();
    let counts = format!(
        r#"tests="{}" failures="{failures}" errors="0""#,
        results.len()
    );
    let name = escaped(name);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"ragtrial\" {counts}>\n  \
         <testsuite name=\"{name}\" {counts} skipped=\"0\">\n"
    );
    for result in results {
        let line = Line::of(result, &words);
        let (case, value) = (escaped(&line.name), escaped(&line.value));
        xml += &format!("    <testcase classname=\"{name}\" name=\"{case}\" time=\"0\">\n");
        let reason = escaped(result.reason.as_deref().unwrap_or_default());
        let detail = format!("{value}\n{reason}");
        let detail = detail.trim_end();
        xml += &match result.passed {
            true => format!("      <system-out>{detail}</system-out>\n"),
            false => {
                format!("      <failure type=\"gate\" message=\"{reason}\">{detail}</failure>\n")
            }
        };
        xml += "    </testcase>\n";
    }
    xml + "  </testsuite>\n</testsuites>\n"
}

/// XML 1.0 has no escape for most control characters, so they are spelled out.
fn escaped(text: &str) -> String {
    let text = one_line(text).replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
