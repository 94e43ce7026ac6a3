//! What a claim is about, and how it is put forward.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClaimType {
    Definition,
    TimeAndPlace,
    Statistic,
    Historical,
    #[default]
    General,
}

impl ClaimType {
    pub const ALL: [Self; 5] = [
        Self::Definition,
        Self::TimeAndPlace,
        Self::Statistic,
        Self::Historical,
        Self::General,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Definition => "definition",
            Self::TimeAndPlace => "time_and_place",
            Self::Statistic => "statistic",
            Self::Historical => "historical",
            Self::General => "general",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    #[default]
    Fact,
    Inference,
    Advice,
}

impl Stance {
    pub const ALL: [Self; 3] = [Self::Fact, Self::Inference, Self::Advice];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fact => "fact",
            Self::Inference => "inference",
            Self::Advice => "advice",
        }
    }
}
