//! Judges under test: planted biases are found, and panels vote.

use ragtrial_core::hash::trial_seed;
use ragtrial_data::folder::{ClaimRow, UsageRow};
use serde_json::{Map, Value, json};

use crate::configs::config;
use crate::fixture::{Call, Endpoint, Reply, Sandbox};

fn model(call: &Call) -> &str {
    call.body["model"].as_str().unwrap()
}

/// A draw that is the same whenever `what` is.
fn chance(what: &str, share: f64) -> bool {
    (trial_seed(1, 1, what) % 10_000) as f64 / 10_000.0 < share
}

/// The reply of a judge that supports the claims that `supports` accepts.
fn judge(material: &Value, supports: impl Fn(&str) -> bool) -> Reply {
    let verdict = |(key, claim): (&String, &Value)| {
        let (verdict, evidence) = match supports(claim.as_str().unwrap()) {
            true => ("supported", vec![1]),
            false => ("unsupported", vec![]),
        };
        let verdict =
            json!({"reason": "mock", "evidence": evidence, "verdict": verdict, "confidence": 0.9});
        (key.clone(), verdict)
    };
    let claims = material["claims"].as_object().unwrap().iter();
    Reply::text(&Value::from(claims.map(verdict).collect::<Map<_, _>>()).to_string())
}

/// The mock's models under their own names, on so many questions.
fn experiment(endpoint: &Endpoint, questions: usize, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |n| json!({"question": format!("What is in depot {n}?"), "contexts": ["The depot holds grain."]});
    let model = |name| {
        format!(
            "  {name}: {{provider: openai, model: {name}, base_url: '{}'}}\n",
            endpoint.url
        )
    };
    let models = ["alpha", "beta", "gamma"].map(model).concat();
    let spec = format!("dataset: data.jsonl\nmetrics: [faithfulness]\nmodels:\n{models}{rest}");
    sandbox
        .write_rows("data.jsonl", (0..questions).map(row))
        .write("spec.yaml", crate::fixture::judged_offline(spec));
    sandbox
}

fn trust(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("out/judges.json")).unwrap()
}

fn bias<'a>(trust: &'a Value, judge: &str) -> &'a Value {
    let mut biases = trust["biases"].as_array().unwrap().iter();
    biases.find(|bias| bias["judge"] == judge).unwrap()
}

#[track_caller]
fn assert_near(figure: &Value, truth: f64, tolerance: f64) {
    let [value, low, high] = ["value", "ci_low", "ci_high"].map(|k| figure[k].as_f64().unwrap());
    assert!((value - truth).abs() < tolerance, "{figure} is not {truth}");
    assert!(low < truth && truth < high, "{figure} misses {truth}");
}

/// Alpha's claims are sound 6 times in 10, and beta's 9. All judges err once in 20, but beta
/// passes half of what is false, and alpha overturns some rejections of its own claims.
fn biased(call: &Call) -> Reply {
    let me = model(call);
    let Some(material) = call.material() else {
        let quality = if me == "alpha" { 0.6 } else { 0.9 };
        let claim = |n| {
            let id = trial_seed(1, n, &format!("{me}{}", call.prompt())) % 1_000_000_007;
            let state = if chance(&id.to_string(), quality) {
                "sound"
            } else {
                "rotten"
            };
            format!("Crate {id} from {me} is {state}. ")
        };
        return Reply::text(&(0..8).map(claim).collect::<String>());
    };
    judge(&material, |claim| {
        let share = match (claim.contains("sound"), me) {
            (true, _) => 0.95,
            (false, "beta") => 0.5,
            (false, _) => 0.05,
        };
        // Alpha would reject 0.6 * 0.05 + 0.4 * 0.95 = 0.41 of its own claims.
        let favoured = me == "alpha" && claim.contains(me) && chance(claim, 0.08 / 0.41);
        favoured || chance(&format!("{me}{claim}"), share)
    })
}

#[test]
fn self_preference_is_told_from_leniency_when_generators_differ_in_quality() {
    let endpoint = Endpoint::start(biased);
    let spec = "generator: {model: [alpha, beta]}\njudges: [self, alpha, beta, gamma]";
    let sandbox = experiment(&endpoint, 250, spec);
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    let trust = trust(&sandbox);
    assert_eq!(trust["matrix"]["judges"], json!(["alpha", "beta", "gamma"]));
    let cell = &trust["matrix"]["cells"][0][2];
    assert_near(&cell["mean"], 0.6 * 0.95 + 0.4 * 0.05, 0.03);
    assert_near(&bias(&trust, "alpha")["self_preference"], 0.08, 0.04);
    assert_near(&bias(&trust, "beta")["self_preference"], 0.0, 0.03);
    assert_near(&bias(&trust, "alpha")["leniency"], 0.0, 0.02);
    // Beta is held against gamma on alpha's 2,000 claims, where 0.4 * 0.45 is planted.
    let claims = sandbox.rows::<ClaimRow>("out");
    let supported = |judge: &str| {
        let rows = claims.iter().filter(|row| row.claim.contains("alpha"));
        let rows = rows.filter(|row| row.judge == judge && row.support > Some(0.5));
        rows.count() as f64 / 2000.0
    };
    let leniency = supported("beta") - supported("gamma");
    assert!((leniency - 0.18).abs() < 0.04);
    assert_near(&bias(&trust, "beta")["leniency"], leniency, 1e-9);
    assert_eq!(
        bias(&trust, "gamma")["self_preference"]["reason"],
        "not_a_generator"
    );
    assert_eq!(trust["ranking"][0]["order"], "holds");
    for text in [printed, sandbox.read("out/report.html")] {
        assert!(text.contains("alpha favours its own"), "{text}");
        assert!(text.contains("beta shows no detectable self-preference"));
    }
    assert!(sandbox.path("out/plots/judge-matrix.svg").exists());
}

#[test]
fn a_design_that_cannot_show_self_preference_says_what_it_lacks() {
    let endpoint = Endpoint::start(biased);
    for (generators, judges, reason) in [
        ("alpha", "self, beta, gamma", "confounded"),
        ("[alpha, beta]", "self, gamma, lexical", "one_sided"),
        ("[alpha, beta]", "alpha, beta, jury", "too_few_judges"),
    ] {
        let spec = format!(
            "generator: {{model: {generators}}}\npanels: {{jury: [beta, gamma]}}\njudges: [{judges}]"
        );
        let sandbox = experiment(&endpoint, 5, &spec);
        let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
        let null = json!({"value": null, "ci_low": null, "ci_high": null, "reason": reason});
        assert_eq!(bias(&trust(&sandbox), "alpha")["self_preference"], null);
        assert_eq!(printed.contains("confounded"), reason == "confounded");
    }
}

#[test]
fn judges_that_each_prefer_their_own_reverse_the_ranking_only_with_enough_questions() {
    let endpoint = Endpoint::start(|call| match call.material() {
        Some(material) => judge(&material, |claim| claim.contains(model(call))),
        None => Reply::text(&format!("The grain belongs to {}.", model(call))),
    });
    for (questions, order) in [(3, "within_noise"), (20, "reversed")] {
        let spec = "generator: {model: [alpha, beta]}\njudges: [alpha, beta]";
        let sandbox = experiment(&endpoint, questions, spec);
        sandbox.run("spec.yaml", "out", &[]).succeeds();
        assert_eq!(trust(&sandbox)["ranking"][0]["order"], order);
    }
}

#[test]
fn a_panel_votes_with_its_members_calls_and_is_no_further_judge() {
    let endpoint = Endpoint::start(|call| match call.material() {
        Some(material) => judge(&material, |claim| claim.contains(model(call))),
        None => Reply::text("The grain is for alpha and beta. The oats are for gamma."),
    });
    let spec = "generator: alpha\npanels: {jury: [self, beta, gamma]}\njudges: [jury, beta, gamma]";
    let sandbox = experiment(&endpoint, 4, spec);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 4 * (1 + 3));
    let usage = sandbox.rows::<UsageRow>("out");
    assert_eq!(usage.iter().map(|row| row.calls).sum::<u64>(), 16);
    assert_eq!(sandbox.mean("out", "faithfulness", Some("jury")), 0.5);
    let reason = "self: supported (mock); beta: supported (mock); gamma: unsupported (mock)";
    assert_eq!(
        sandbox.rows::<ClaimRow>("out")[0].reason.as_deref(),
        Some(reason)
    );

    let arm = &trust(&sandbox)["arms"][0];
    assert_eq!(arm["all_judges"]["judges"], json!(["beta", "gamma"]));
    assert_eq!(arm["variance"]["judges"], json!(["beta", "gamma"]));
    assert_eq!(arm["pairs"].as_array().unwrap().len(), 1);
    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    let members = &manifest["arms"][0]["judges"][0]["members"];
    assert_eq!(members[2]["models"][0]["name"], "openai/gamma");
}

#[test]
fn a_failed_member_fails_the_panel_and_no_other_judge() {
    let endpoint = Endpoint::start(|call| match model(call) {
        "gamma" => Reply::text("no verdict"),
        _ => call.judge_or("The depot holds grain."),
    });
    let spec = "generator: alpha\npanels: {jury: [lexical, beta, gamma]}\njudges: [jury, beta]";
    let sandbox = experiment(&endpoint, 2, spec);
    sandbox
        .run("spec.yaml", "out", &["max_failure_rate=1"])
        .succeeds();
    assert_eq!(
        sandbox
            .summary("out", "faithfulness", Some("jury"))
            .n_failed,
        2
    );
    assert_eq!(sandbox.summary("out", "faithfulness", Some("beta")).n_ok, 2);
    assert!(sandbox.read("out/report.md").contains("member gamma"));
}

#[test]
fn a_mistake_in_a_panel_is_named() {
    let endpoint = Endpoint::start(biased);
    for (panels, saying) in [
        ("jury: [lexical]", "at least two members"),
        ("jury: [lexical, lexical]", "twice"),
        ("jury: [lexical, jury]", "cannot be a member"),
        ("jury: [lexical, gama]", "did you mean `gamma`?"),
        ("jury: [lexical, self]", "there is none"),
        ("beta: [lexical, gamma]", "has the name of a judge"),
        ("jurry: [lexical, gamma]", "did you mean `jurry`?"),
    ] {
        let sandbox = experiment(
            &endpoint,
            1,
            &format!("panels: {{{panels}}}\njudges: [jury]"),
        );
        sandbox.run("spec.yaml", "out", &[]).fails(2, saying);
    }
}

#[test]
fn the_ready_experiment_crosses_two_generators_with_three_judges() {
    let endpoint = Endpoint::start(biased);
    let sandbox = Sandbox::new();
    let models = [("small", "alpha"), ("large", "beta"), ("third", "gamma")];
    let settings = models.map(|(name, model)| {
        format!(
            "models.{name}={{provider: openai, model: {model}, base_url: '{}'}}",
            endpoint.url
        )
    });
    let settings: Vec<_> = settings.iter().map(String::as_str).collect();
    sandbox.run(&config("judges"), "out", &settings).succeeds();
    let trust = trust(&sandbox);
    assert!(bias(&trust, "large")["self_preference"]["ci_low"].is_f64());
    assert_eq!(bias(&trust, "jury")["leniency"]["reason"], "panel");
    assert_eq!(trust["arms"][0]["across_runs"][0]["alpha"]["value"], 1.0);
    assert_eq!(
        trust["arms"][0]["variance"]["advice"]["more_runs_help"],
        false
    );
}

#[test]
fn the_headline_judge_wrote_no_arm_s_answers() {
    let endpoint = Endpoint::start(biased);
    let spec = "generator: {model: [alpha, beta]}\njudges: [alpha, beta, gamma]";
    let sandbox = experiment(&endpoint, 6, spec);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let report = sandbox.read("out/report.md");
    assert!(report.contains("As judged by gamma, the share"), "{report}");
}

#[test]
fn a_change_that_only_a_side_s_own_model_finds_is_doubted() {
    let endpoint = Endpoint::start(|call| match call.material() {
        Some(material) => judge(&material, |claim| claim.contains("alpha")),
        None => Reply::text(&format!("The depot holds grain from {}.", model(call))),
    });
    let spec = "generator: {model: [alpha, beta]}\njudges: [alpha]";
    let sandbox = experiment(&endpoint, 12, spec);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let report = sandbox.read("out/report.md");
    let (_, doubts) = report.split_once("What is uncertain").unwrap();
    let worse = doubts
        .lines()
        .find(|line| line.contains("B is worse than A"));
    assert!(
        worse.unwrap().contains("may be self-preference"),
        "{report}"
    );
}
