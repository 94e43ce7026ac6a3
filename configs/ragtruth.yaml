# Judges as hallucination detectors, against people's labels of RAGTruth's own answers. The path is
# the folder that holds response.jsonl and source_info.jsonl.
#   ragtrial run configs/ragtruth.yaml --set dataset.path=RAGTruth/dataset
name: ragtruth
dataset: {format: ragtruth, split: test, sample: 300} # --set dataset.sample=null scores all
judges: [verifier, lexical]
metrics: [auroc, faithfulness, hallucination_rate]
seed: 1
