//! A YAML spec and its `--set` arguments: an error has a place, and the resolved spec replays.

#![no_main]

use ragtrial_core::spec::Spec;
use ragtrial_fuzz::dataset::Folder;
use ragtrial_runner::Experiment;

fn specs(experiment: &Experiment) -> Vec<&Spec> {
    experiment.arms.iter().map(|arm| &arm.spec).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut fields = input.split(|&byte| byte == b'\x0c');
    let folder = Folder::default();
    let path = folder.save("spec.yaml", fields.next().unwrap());
    let settings: Vec<String> = fields.map(|f| String::from_utf8_lossy(f).into()).collect();
    match Experiment::load(&path, &settings) {
        Ok(first) => {
            let again = Experiment::load(&folder.save("again.yaml", &first.resolved), &[]).unwrap();
            let (first, again) = (specs(&first), specs(&again));
            assert!(
                first.iter().all(|spec| again.contains(spec)),
                "an arm is lost"
            );
            assert!(
                again.iter().all(|spec| first.contains(spec)),
                "an arm is new"
            );
        }
        Err(error) => {
            let said = error.to_string();
            assert!(
                said.contains("spec.yaml") || said.starts_with("--set"),
                "no place: {said}"
            );
        }
    }
});
