//! How, and where, a model's linear layers multiply.

use candle_core::Device;
use ragtrial_core::spec::{self, Precision, Processing};
use ragtrial_core::{Error, Result};
use ragtrial_models::Task;

use crate::kernel::int8;

#[derive(Clone, Debug)]
pub enum Arithmetic {
    F32,
    Int8,
    /// In f32, by candle.
    On(Device),
}

impl Arithmetic {
    /// What the spec asks for. If it is silent, int8 to judge, where that is faster. A model
    /// under test, which generates, embeds or reranks, is measured as it was published.
    pub fn choose(asked: Processing, task: Task) -> Result<Self> {
        match (asked.device, asked.precision) {
            (Some(spec::Device::Cuda), _) => on("cuda", cfg!(feature = "cuda"), Device::new_cuda),
            (Some(spec::Device::Metal), _) => {
                on("metal", cfg!(feature = "metal"), Device::new_metal)
            }
            (_, Some(Precision::Int8)) => Ok(Self::Int8),
            (_, None) if matches!(task, Task::Classify | Task::Tag) && int8::is_fast() => {
                Ok(Self::Int8)
            }
            _ => Ok(Self::F32),
        }
    }

    /// What a run records. It differs whenever the replies can.
    pub fn name(&self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::Int8 => "int8",
            Self::On(Device::Cpu) => "f32 (candle)",
            Self::On(Device::Cuda(_)) => "f32 (cuda)",
            Self::On(Device::Metal(_)) => "f32 (metal)",
        }
    }
}

fn on(
    name: &str,
    is_built: bool,
    open: fn(usize) -> candle_core::Result<Device>,
) -> Result<Arithmetic> {
    let instead = format!(
        "to use the CPU, remove `device` and unset {}",
        crate::DEVICE
    );
    if !is_built {
        let cause = format!("the device `{name}` is not in this build of ragtrial");
        let help = format!("build it with `--features {name}`; {instead}");
        return Err(Error::input(cause).with_help(help));
    }
    open(0).map(Arithmetic::On).map_err(|cause| {
        Error::input(format!("cannot use the device `{name}`: {cause}"))
            .with_help(format!("check the GPU's driver; {instead}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_classifier_is_rounded_unasked() {
        let chosen = |precision, task| {
            let asked = Processing {
                precision,
                device: None,
            };
            Arithmetic::choose(asked, task).unwrap().name()
        };
        for task in [Task::Generate, Task::Embed, Task::Rerank] {
            assert_eq!(chosen(None, task), "f32");
        }
        assert_eq!(chosen(Some(Precision::Int8), Task::Generate), "int8");
        assert_eq!(chosen(Some(Precision::F32), Task::Classify), "f32");
        assert_eq!(chosen(None, Task::Classify) == "int8", int8::is_fast());
    }
}
