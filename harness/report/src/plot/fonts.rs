//! The fonts of PNG files: Noto Sans, which is built in, and the system's for what it lacks.

use std::sync::{LazyLock, Mutex, PoisonError};

use resvg::usvg::fontdb::{Database, FaceInfo, Style};
use resvg::usvg::{Font, FontData, FontKey, FontResolver};
use skrifa::{FontRef, MetadataProvider};

const BUILT_IN: [&[u8]; 2] = [ttf_noto_sans::REGULAR, ttf_noto_sans::BOLD];
/// Tried first: other fonts with Chinese characters may have serifs, or Japanese forms.
const SIMPLIFIED_CHINESE: [&str; 6] = [
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei",
    "WenQuanYi Micro Hei",
];

pub static FONTS: Fonts = Fonts::with(|| {
    let mut installed = Database::new();
    installed.load_system_fonts();
    installed
});

/// A key counts through the built-in faces, then through those borrowed from the system.
pub struct Fonts {
    /// Listing them reads every font file, so it waits for a character that needs one.
    installed: LazyLock<Database>,
    borrowed: Mutex<Vec<Borrowed>>,
}

struct Borrowed {
    for_weight: u16,
    data: FontData,
}

impl Fonts {
    pub const fn with(installed: fn() -> Database) -> Self {
        Self {
            installed: LazyLock::new(installed),
            borrowed: Mutex::new(Vec::new()),
        }
    }

    fn find(&self, c: char, weight: u16) -> Option<Borrowed> {
        // The "last resort" font has a box for every character.
        let faces = self.installed.faces();
        let mut faces: Vec<&FaceInfo> =
            (faces.filter(|face| !face.post_script_name.contains("LastResort"))).collect();
        faces.sort_by_key(|&face| {
            let is_named = |name| face.families.iter().any(|(family, _)| family == name);
            (
                !SIMPLIFIED_CHINESE.into_iter().any(is_named),
                face.style != Style::Normal,
                face.weight.0.abs_diff(weight),
                &face.post_script_name,
            )
        });
        faces.into_iter().find_map(|face| {
            let data = self.installed.with_face_data(face.id, |bytes, index| {
                has(bytes, index, c).then(|| FontData::new(bytes.to_vec(), index))
            })??;
            Some(Borrowed {
                for_weight: weight,
                data,
            })
        })
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey(u64::from(font.weight() > 500)))
    }

    fn select_fallback(&self, c: char, font: &Font, _: &[FontKey]) -> Option<FontKey> {
        let mut borrowed = self.borrowed.lock().unwrap_or_else(PoisonError::into_inner);
        let known = borrowed.iter().position(|Borrowed { for_weight, data }| {
            *for_weight == font.weight() && has(data.as_bytes(), data.index, c)
        });
        let index = known.or_else(|| {
            borrowed.push(self.find(c, font.weight())?);
            Some(borrowed.len() - 1)
        })?;
        Some(FontKey((BUILT_IN.len() + index) as u64))
    }

    fn load(&self, FontKey(key): FontKey) -> Option<FontData> {
        let Some(index) = (key as usize).checked_sub(BUILT_IN.len()) else {
            return Some(FontData::new(BUILT_IN[key as usize], 0));
        };
        let borrowed = self.borrowed.lock().unwrap_or_else(PoisonError::into_inner);
        Some(borrowed.get(index)?.data.clone())
    }
}

fn has(font: &[u8], index: u32, c: char) -> bool {
    FontRef::from_index(font, index).is_ok_and(|font| font.charmap().map(c).is_some())
}
