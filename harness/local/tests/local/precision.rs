//! Rounded and GPU arithmetic: near the reference, and never mistaken for f32.

use futures::future::join_all;
use ragtrial_core::Stage;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{Device, Precision, Processing};
use ragtrial_local::Candle;
use ragtrial_models::{Caller, Door, DoorOptions, LocalModels, Pair, Reply};

use crate::oracles::{PairCase, cases};
use crate::tiny::Tiny;
use crate::{NLI, classify, model};

async fn is_near_the_reference_alone_or_in_company(processing: Processing, tolerance: f64) {
    let Some(_) = model(NLI).await else { return };
    let model = Candle::new().open_with(NLI, processing).await.unwrap();
    let cases: Vec<PairCase> = cases("nli", NLI);
    let requests = Vec::from_iter(cases.iter().map(|c| classify(&c.premise, &c.hypothesis)));
    let together = join_all(requests.iter().map(|request| model.call(request))).await;
    for ((case, request), together) in cases.iter().zip(&requests).zip(together) {
        let alone = model.call(request).await.unwrap();
        assert_eq!(alone, together.unwrap());
        let Reply::Pairs(scores) = alone.reply else {
            panic!("{alone:?}")
        };
        let gap = scores[0].entailment - case.expect["entailment"];
        assert!(gap.abs() < tolerance, "{}: {gap}", case.hypothesis);
    }
}

#[tokio::test]
async fn int8_stays_near_the_reference_whatever_else_is_scored() {
    let int8 = Processing {
        precision: Some(Precision::Int8),
        device: None,
    };
    is_near_the_reference_alone_or_in_company(int8, 0.05).await;
}

#[tokio::test]
#[cfg_attr(
    not(any(feature = "cuda", feature = "metal")),
    ignore = "needs a GPU feature"
)]
async fn a_gpu_equals_the_reference() {
    let device = if cfg!(feature = "cuda") {
        Device::Cuda
    } else {
        Device::Metal
    };
    let gpu = Processing {
        precision: None,
        device: Some(device),
    };
    is_near_the_reference_alone_or_in_company(gpu, 1e-3).await;
}

#[tokio::test]
async fn one_precision_is_never_taken_for_the_other() {
    let (mut tiny, log) = (Tiny::new("deberta-v3"), tempfile::tempdir().unwrap());
    let door = Door::open(log.path(), DoorOptions::default()).unwrap();
    let (mut scores, mut judges) = (Vec::new(), Vec::new());
    for precision in [Precision::F32, Precision::Int8] {
        tiny.spec.precision = Some(precision);
        let model = door.attach(tiny.open().await.unwrap());
        let pair = Pair {
            premise: "a b".into(),
            hypothesis: "b".into(),
        };
        scores.push(
            model
                .classify(vec![pair], &Caller::new(1, Stage::Retrieve))
                .await
                .unwrap(),
        );
        judges.push(JudgeFacts {
            models: vec![model.info().facts.clone()],
            ..JudgeFacts::default()
        });
    }
    assert_ne!(scores[0], scores[1], "the log answered for the other");
    let (what, _, rounded) = judges[0].difference(&judges[1]).unwrap();
    assert!(what == "model" && rounded.ends_with("int8)"), "{rounded}");
}

#[tokio::test]
#[cfg(not(feature = "cuda"))]
async fn a_device_that_cannot_be_used_is_an_error_and_never_the_cpu() {
    let mut tiny = Tiny::new("deberta-v3");
    let with = |device: &'static str| {
        Candle::with_variables(move |name| (name == "RAGTRIAL_DEVICE").then(|| device.into()))
    };
    for (variable, device, cause) in [
        ("", Some(Device::Cuda), "`cuda` is not in this build"),
        ("cuda", None, "`cuda` is not in this build"),
        ("gpu", None, "RAGTRIAL_DEVICE is \"gpu\""),
    ] {
        (tiny.spec.precision, tiny.spec.device) = (None, device);
        let error = with(variable).open_model(&tiny.spec).await.err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
    // A model that says how it runs does not follow the variable.
    tiny.spec.precision = Some(Precision::Int8);
    assert!(with("cuda").open_model(&tiny.spec).await.is_ok());
}
