//! Small files of the kinds that upload fields ask for.

use std::path::PathBuf;

use crate::driver::{Error, Picture};
use crate::sandbox::Sandbox;
use crate::ui::Rect;

const PDF: &str = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
                   3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n";
/// The words in an `accept` attribute that call for each file. The last serves for all others.
const KINDS: [(&[&str], &str); 7] = [
    (&["png", "image/*"], "juniper.png"),
    (&["jpg", "jpeg"], "juniper.jpg"),
    (&["pdf"], "juniper.pdf"),
    (&["csv"], "juniper.csv"),
    (&["json"], "juniper.json"),
    (&["xml"], "juniper.xml"),
    (&[""], "juniper.txt"),
];

/// Returns their folder, as the browser sees it.
pub(super) fn write(sandbox: &Sandbox) -> Result<PathBuf, Error> {
    let picture = Picture { area: Rect::new(0, 0, 8, 8), pixels: vec![128; 8 * 8 * 4] };
    let texts = [
        PDF,
        "name,count\nmarmot,7\n",
        r#"{"name": "marmot", "count": 7}"#,
        "<marmot count=\"7\"/>\n",
        "marmot quince\n",
    ];
    let contents = [picture.to_png(), picture.to_thumbnail()].into_iter().chain(texts.map(Vec::from));
    KINDS.iter().zip(contents).try_for_each(|((_, name), content)| sandbox.stow(name, content).map(drop))?;
    Ok(sandbox.runtime().to_owned())
}

pub(super) fn name_for(accept: &str) -> &'static str {
    let accept = accept.to_lowercase();
    KINDS
        .iter()
        .find(|(words, _)| words.iter().any(|word| accept.contains(word)))
        .map_or("", |(_, name)| name)
}
