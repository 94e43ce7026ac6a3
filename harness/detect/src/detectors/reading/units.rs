//! Units of measure, so that 4 g and 4,000 mg compare equal.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// Only units of one dimension convert. Each currency is its own.
    pub dimension: &'static str,
    /// How many of the dimension's base unit it holds.
    pub size: f64,
}

const DAY: f64 = 86_400.0;
const LONGEST_CHINESE_NAME: usize = 4;

impl Unit {
    pub const DAY: Self = Self::time(DAY);
    pub const YEAR: Self = Self::time(365.25 * DAY);

    pub const fn time(seconds: f64) -> Self {
        Self {
            dimension: "time",
            size: seconds,
        }
    }

    /// The unit that folded text starts with, and the length of its name.
    pub fn starting(text: &str) -> Option<(Self, usize)> {
        let word = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "µμ°".contains(c));
        let word = &text[..text.len() - word.len()];
        if !word.is_empty() {
            let singular = word.strip_suffix('s').filter(|stem| stem.len() > 1);
            let unit = Self::named(word).or_else(|| Self::named(singular?))?;
            return Some((unit, word.len()));
        }
        let ends = text.char_indices().map(|(at, c)| at + c.len_utf8());
        let known = |end| Some((Self::named(&text[..end])?, end));
        ends.take(LONGEST_CHINESE_NAME).filter_map(known).last()
    }

    pub fn named(name: &str) -> Option<Self> {
        let (dimension, size) = match name {
            "mcg" | "µg" | "μg" | "ug" | "microgram" | "微克" => ("mass", 1e-6),
            "mg" | "milligram" | "毫克" => ("mass", 1e-3),
            "g" | "gram" | "gramme" | "克" => ("mass", 1.0),
            "kg" | "kilogram" | "kilo" | "千克" | "公斤" => ("mass", 1e3),
            "斤" => ("mass", 500.0),
            "tonne" | "吨" => ("mass", 1e6),
            "oz" | "ounce" | "盎司" => ("mass", 28.349_523),
            "lb" | "pound" | "磅" => ("mass", 453.592_37),
            "ml" | "millilitre" | "milliliter" | "毫升" => ("volume", 1e-3),
            "l" | "litre" | "liter" | "升" => ("volume", 1.0),
            "mm" | "millimetre" | "millimeter" | "毫米" => ("length", 1e-3),
            "cm" | "centimetre" | "centimeter" | "厘米" => ("length", 1e-2),
            "m" | "metre" | "meter" | "米" => ("length", 1.0),
            "km" | "kilometre" | "kilometer" | "千米" | "公里" => ("length", 1e3),
            "inch" | "inches" | "英寸" => ("length", 0.0254),
            "ft" | "foot" | "feet" | "英尺" => ("length", 0.3048),
            "yard" => ("length", 0.9144),
            "mi" | "mile" | "英里" => ("length", 1609.344),
            "sec" | "second" | "秒" => ("time", 1.0),
            "min" | "minute" | "分钟" => ("time", 60.0),
            "h" | "hr" | "hour" | "小时" | "个小时" => ("time", 3600.0),
            "day" | "天" | "日" => ("time", DAY),
            "week" | "周" | "星期" | "个星期" => ("time", 7.0 * DAY),
            "month" | "个月" | "月" => ("time", Self::YEAR.size / 12.0),
            "yr" | "year" | "年" | "岁" | "周岁" => ("time", Self::YEAR.size),
            "iu" | "国际单位" => ("IU", 1.0),
            "°c" | "℃" | "摄氏度" => ("°C", 1.0),
            "°f" | "℉" | "华氏度" => ("°F", 1.0),
            "$" | "usd" | "dollar" | "美元" => ("$", 1.0),
            "cent" | "美分" => ("$", 0.01),
            "€" | "eur" | "euro" | "欧元" => ("€", 1.0),
            "£" | "gbp" | "英镑" => ("£", 1.0),
            "¥" | "￥" | "rmb" | "yuan" | "元" => ("¥", 1.0),
            _ => return None,
        };
        Some(Self { dimension, size })
    }

    pub fn is_money(self) -> bool {
        matches!(self.dimension, "$" | "€" | "£" | "¥")
    }
}
