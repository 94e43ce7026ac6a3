# The public benchmarks that ragtrial knows by name. This file is built into the command.
#
# A split needs `files` and its own list; the first split is the default. Several files must lie in
# one folder of their server. Parquet files are then read as one table, and others as that folder.
# Each address is pinned by a commit, a SHA-256 or both.

- name: hotpotqa_distractor
  description: Multi-hop questions, each with two gold paragraphs among distractors
  licence: CC BY-SA 4.0
  credit: Yang et al. 2018; crowd workers, on Wikipedia
  language: en
  format: hotpotqa
  splits:
    dev:
      - url: hf://datasets/hotpotqa/hotpot_qa@1908d6afbbead072334abe2965f91bd2709910ab/distractor/validation-00000-of-00001.parquet
    train:
      - url: hf://datasets/hotpotqa/hotpot_qa@1908d6afbbead072334abe2965f91bd2709910ab/distractor/train-00000-of-00002.parquet
      - url: hf://datasets/hotpotqa/hotpot_qa@1908d6afbbead072334abe2965f91bd2709910ab/distractor/train-00001-of-00002.parquet

- name: hotpotqa_fullwiki
  description: Multi-hop questions with retrieved paragraphs, which may lack the gold ones
  licence: CC BY-SA 4.0
  credit: Yang et al. 2018; crowd workers, on Wikipedia
  language: en
  format: hotpotqa
  splits:
    dev:
      - url: hf://datasets/hotpotqa/hotpot_qa@1908d6afbbead072334abe2965f91bd2709910ab/fullwiki/validation-00000-of-00001.parquet
    train:
      - url: hf://datasets/hotpotqa/hotpot_qa@1908d6afbbead072334abe2965f91bd2709910ab/fullwiki/train-00000-of-00002.parquet
      - url: hf://datasets/hotpotqa/hotpot_qa@1908d6afbbead072334abe2965f91bd2709910ab/fullwiki/train-00001-of-00002.parquet

- name: natural_questions
  description: Search queries with short gold answers and no passages (NQ-open)
  licence: CC BY-SA 3.0
  credit: Kwiatkowski et al. 2019; open form by Lee, Chang and Toutanova 2019
  language: en
  format: nq
  splits:
    dev:
      - url: hf://datasets/google-research-datasets/nq_open@5dd9790a83002ad084ddeb7c420dc716852c6f28/nq_open/validation-00000-of-00001.parquet
    train:
      - url: hf://datasets/google-research-datasets/nq_open@5dd9790a83002ad084ddeb7c420dc716852c6f28/nq_open/train-00000-of-00001.parquet

- name: triviaqa
  description: Trivia questions with answer aliases and no passages (rc.nocontext)
  licence: Apache-2.0, but the publisher does not own the questions
  credit: Joshi et al. 2017
  language: en
  format: triviaqa
  splits:
    dev:
      - url: hf://datasets/mandarjoshi/trivia_qa@0f7faf33a3908546c6fd5b73a660e0f8ff173c2f/rc.nocontext/validation-00000-of-00001.parquet
    train:
      - url: hf://datasets/mandarjoshi/trivia_qa@0f7faf33a3908546c6fd5b73a660e0f8ff173c2f/rc.nocontext/train-00000-of-00001.parquet

- name: squad2
  description: Extractive questions on one paragraph, some unanswerable
  licence: CC BY-SA 4.0
  credit: Rajpurkar, Jia and Liang 2018; crowd workers, on Wikipedia
  language: en
  format: squad
  splits:
    dev:
      - url: https://raw.githubusercontent.com/rajpurkar/SQuAD-explorer/eee5fdbf62f8613a7812b03419e6b29617b74fd1/dataset/dev-v2.0.json
        sha256: 80a5225e94905956a6446d296ca1093975c4d3b3260f1d6c8f68bc2ab77182d8
    train:
      - url: https://raw.githubusercontent.com/rajpurkar/SQuAD-explorer/eee5fdbf62f8613a7812b03419e6b29617b74fd1/dataset/train-v2.0.json

- name: cmrc2018
  description: Extractive questions on one passage
  licence: CC BY-SA 4.0
  credit: Cui et al. 2019; human annotators, on Wikipedia
  language: zh
  format: squad
  splits:
    dev:
      - url: https://raw.githubusercontent.com/ymcui/cmrc2018/c0eb1b6ba219847457e6af3180da722bbeb656af/squad-style-data/cmrc2018_dev.json
        sha256: e9ff74231f05c230c6fa88b84441ee334d97234cbb610991cd94b82db00c7f1f

- name: beir_scifact
  description: Retrieval of abstracts for scientific claims
  licence: CC BY 4.0 (claims), ODC-By 1.0 (abstracts)
  credit: Wadden et al. 2020, expert annotators; BEIR form by Thakur et al. 2021
  language: en
  format: beir
  files:
    - url: https://public.ukp.informatik.tu-darmstadt.de/thakur/BEIR/datasets/scifact.zip
      sha256: 536e14446a0ba56ed1398ab1055f39fe852686ecad24a6306c80c490fa8e0165
  splits:
    test: []
    train: []

- name: ragtruth
  description: Answers and summaries by six models, with hallucinated spans
  licence: MIT
  credit: Niu et al. 2024; human annotators
  language: en
  format: ragtruth
  files:
    - url: https://raw.githubusercontent.com/ParticleMedia/RAGTruth/c103204b9ce28d6bbad859304bf30de72b8ed8fe/dataset/response.jsonl
    - url: https://raw.githubusercontent.com/ParticleMedia/RAGTruth/c103204b9ce28d6bbad859304bf30de72b8ed8fe/dataset/source_info.jsonl
  splits:
    test: []
    train: []

- name: faithbench
  description: Summaries that detectors find hard, with hallucination labels
  licence: CC BY-NC-SA 4.0
  credit: Bao et al. 2025; human annotators
  language: en
  format: faithbench
  files:
    - url: https://raw.githubusercontent.com/vectara/FaithBench/cf89797d82812c23b5d5e5c121f1d9b8983bbbce/FaithBench.csv
      sha256: b64595319c5a0673c7af00a12c9340a79aeb3437c021b097745413da42d80a09

- name: halueval_qa
  description: A right and a hallucinated answer to each question
  licence: MIT
  credit: Li et al. 2023, on HotpotQA; the hallucinations are written by ChatGPT
  language: en
  format: halueval
  files:
    - url: https://raw.githubusercontent.com/RUCAIBox/HaluEval/b7253db3cdaa0ab2c382f92b26b390109174f77e/data/qa_data.json

- name: wikibio_selfcheck
  description: Half of the GPT-3 biographies of SelfCheckGPT, with samples by GPT-3.5
  licence: MIT, CC BY-SA (Wikipedia text)
  credit: Manakul, Liusie and Gales 2023, human labels; samples by a KAIST CS584 replication
  language: en
  format: wikibio
  files:
    - url: https://raw.githubusercontent.com/KAIST-CS584-HCI/selfcheckgpt-replication/f9e1f073c6c891fef4ed8b13f31d25e7b21c4f9b/data/dataset-generated.json
      sha256: 0fdda426bf1d4bd273f14cdca24aef8d853820a79ada6c4ec42a7638e23f6367

- name: expertqa
  description: Long cited answers whose claims are judged by experts (random split)
  licence: MIT
  credit: Malaviya et al. 2024; domain experts
  language: en
  format: expertqa
  splits:
    dev:
      - url: https://raw.githubusercontent.com/chaitanyamalaviya/ExpertQA/4b732d60707e61e34d508680d16168f485ee5632/data/lfqa/rand_val.jsonl
    test:
      - url: https://raw.githubusercontent.com/chaitanyamalaviya/ExpertQA/4b732d60707e61e34d508680d16168f485ee5632/data/lfqa/rand_test.jsonl

- name: alce_human
  description: ASQA and ELI5 answers rated for usefulness, with no passages
  licence: MIT
  credit: Gao et al. 2023; human raters
  language: en
  format: alce_human
  files:
    - url: https://raw.githubusercontent.com/princeton-nlp/ALCE/926a38a3519a3d620da0a951332b16d2f4f1d776/human_eval/human_eval_utility_completed.json
      sha256: 1d84b8a96a4ff29dc0678b35e33ea535e9f22d2313a212e41c4ce06d7a58e5ff

- name: ragchecker_meta
  description: Pairs of RAG answers, with the preferences of two annotators
  licence: Apache-2.0
  credit: Ru et al. 2024; human annotators
  language: en
  format: ragchecker_meta
  files:
    - url: https://raw.githubusercontent.com/amazon-science/RAGChecker/657d54ba07ace0fe545ed0e9905032b5b73c5278/data/meta_evaluation/human_labeled_data.json
      sha256: 42651629afc007396a709c89e89ada3b587e0bcc26246c951225866715e265ce

- name: uhgeval
  description: A real and a hallucinated continuation of each news story (concise edition)
  licence: Apache-2.0
  credit: Liang et al. 2024; model labels rechecked by people
  language: zh
  format: uhgeval
  files:
    - url: https://raw.githubusercontent.com/IAAR-Shanghai/UHGEval/affd38eacb68a8e23d534cb41d15dabc472f6dd1/src/eval_suite/benchs/uhgeval/dataset_uhgeval_concise.jsonl
      sha256: f2bfcdaf4e38e7b1c8dc27788b640d181aec876b4849be2efedd2a546c5a7ba1

- name: rgb_zh_refine
  description: Questions with useful and noisy passages
  licence: CC BY-NC-SA 4.0
  credit: Chen et al. 2024 (RGB)
  language: zh
  format: rgb
  files:
    - url: https://raw.githubusercontent.com/chen700564/RGB/65ec39e40e7dc9abb50e9bf1b4f32be3f6f16615/data/zh_refine.json
      sha256: 7a5c7547dcfa1b83429b53a41644453508f820f502d3817312cbf8051afb4563

- name: rgb_zh_int
  description: Questions whose answer joins several passages
  licence: CC BY-NC-SA 4.0
  credit: Chen et al. 2024 (RGB)
  language: zh
  format: rgb
  files:
    - url: https://raw.githubusercontent.com/chen700564/RGB/65ec39e40e7dc9abb50e9bf1b4f32be3f6f16615/data/zh_int.json
      sha256: e2ddb0461e2130f4b006996a574a89d5898989ff8b15f51d900c17162c7d1b17

- name: rgb_zh_fact
  description: Questions with counterfactual passages
  licence: CC BY-NC-SA 4.0
  credit: Chen et al. 2024 (RGB)
  language: zh
  format: rgb
  files:
    - url: https://raw.githubusercontent.com/chen700564/RGB/65ec39e40e7dc9abb50e9bf1b4f32be3f6f16615/data/zh_fact.json
      sha256: 171c4bc97860635092ce099f2da095c6ba8d07f0c6f7a19d0231373192f07da0

- name: rgb_en_fact
  description: Questions with counterfactual passages
  licence: CC BY-NC-SA 4.0
  credit: Chen et al. 2024 (RGB)
  language: en
  format: rgb
  files:
    - url: https://raw.githubusercontent.com/chen700564/RGB/65ec39e40e7dc9abb50e9bf1b4f32be3f6f16615/data/en_fact.json
      sha256: 92f4b2330ee407f74fbd923197028ef5140cfbc1f4b4092efec2d4d10ae6c9e5
