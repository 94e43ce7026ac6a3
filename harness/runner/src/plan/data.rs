//! Opens an arm's dataset.

use ragtrial_core::Result;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_data::Dataset;

pub fn open_dataset(spec: &DatasetSpec, seed: u64) -> Result<Dataset> {
    Dataset::open(spec, seed)
}
