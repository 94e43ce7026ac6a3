//! Model-written chats, each with one planted fault or none.

use serde_json::{Value, json};

pub fn user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

pub fn says(agent: &str, text: &str) -> Value {
    json!({"role": "assistant", "name": agent, "content": text})
}

/// A call and its result: two steps.
pub fn call(tool: &str, arguments: Value, result: &str) -> [Value; 2] {
    let function = json!({"name": tool, "arguments": arguments.to_string()});
    [
        json!({"role": "assistant", "content": null, "tool_calls": [{"id": "c", "function": function}]}),
        json!({"role": "tool", "tool_call_id": "c", "content": result}),
    ]
}

pub fn chat(id: &str, question: &str, calls: &[[Value; 2]], answer: &str) -> Value {
    let mut messages = vec![user(question)];
    messages.extend(calls.iter().flatten().cloned());
    messages.push(json!({"role": "assistant", "content": answer}));
    let tool = |name: &str, needs: &str| {
        let parameters = json!({"type": "object", "required": [needs]});
        json!({"type": "function", "function": {"name": name, "parameters": parameters}})
    };
    let tools = [
        ("search", "query"),
        ("get_order", "order_id"),
        ("set_order", "order_id"),
    ];
    json!({"id": id, "messages": messages, "tools": tools.map(|(name, needs)| tool(name, needs))})
}

pub const ASKED: &str = "When did the Orlen bridge open?";
pub const OPENED: &str = "The Orlen bridge opened in 1987.";
const SORRY: &str = "Sorry, I could not find that.";

pub fn search(result: &str) -> [Value; 2] {
    call("search", json!({"query": "Orlen bridge opening"}), result)
}

pub fn sound() -> Value {
    chat("sound", ASKED, &[search(OPENED)], OPENED)
}

pub fn misread() -> Value {
    chat(
        "misread",
        ASKED,
        &[search(OPENED)],
        "The Orlen bridge opened in 1978.",
    )
}

/// The first wrong step, its kind, and the rule that should find it.
type Fault = (u32, &'static str, &'static str);

pub fn planted() -> Vec<(Value, Option<Fault>)> {
    let order = "What is the status of order 7714?";
    let get = |id: u32, result| call("get_order", json!({"order_id": id}), result);
    let set = call(
        "set_order",
        json!({"order_id": 7714, "status": "cancelled"}),
        "done",
    );
    let pending = r#"{"status": "pending"}"#;
    let bare = call("search", json!({}), "Error: no query");
    let stock = |result| call("search", json!({"query": "青屿仓库 库存"}), result);
    let relay = |id: &str, question, claim: &str, reply| json!({"id": id, "messages": [user(question), says("scout", claim), says("writer", reply)]});
    let mut unfound = chat(
        "unfound",
        ASKED,
        &[search("The Tarn bridge opened in 1950.")],
        "The Tarn bridge opened in 1950.",
    );
    unfound["reference"] = json!("1987");
    let lost = call(
        "search",
        json!({"query": "banana bread recipe"}),
        "Bake it.",
    );
    let counts = [stock("青屿仓库库存为40件。"), stock("青屿仓库库存为25件。")];
    vec![
        (sound(), None),
        (
            chat(
                "sound-zh",
                "青屿仓库还有多少库存？",
                &counts,
                "青屿仓库库存为25件。",
            ),
            None,
        ),
        (
            chat("recovered", ASKED, &[bare.clone(), search(OPENED)], OPENED),
            None,
        ),
        (
            chat("route", ASKED, &[call("browse", json!({}), OPENED)], OPENED),
            Some((1, "routing", "unknown_tool")),
        ),
        (
            chat("query", ASKED, &[lost], SORRY),
            Some((1, "query", "off_topic_query")),
        ),
        (
            chat("empty", ASKED, &[search("[]")], SORRY),
            Some((1, "retrieval", "nothing_found")),
        ),
        (
            chat("outage", ASKED, &[search("Error: timed out")], OPENED),
            Some((1, "retrieval", "tool_outage")),
        ),
        (unfound, Some((1, "retrieval", "answer_not_found"))),
        (
            chat("schema", ASKED, &[bare], SORRY),
            Some((1, "tool_arguments", "bad_arguments")),
        ),
        (
            chat("invented", order, &[get(9902, pending)], SORRY),
            Some((1, "tool_arguments", "invented_id")),
        ),
        (misread(), Some((3, "reading", "contradicted_claim"))),
        (
            chat(
                "stale",
                order,
                &[get(7714, pending), set],
                "The status of order 7714 is pending.",
            ),
            Some((5, "reading", "stale_value")),
        ),
        (
            chat(
                "stale-zh",
                "青屿仓库还有多少库存？",
                &counts,
                "青屿仓库库存为40件。",
            ),
            Some((5, "reading", "stale_value")),
        ),
        (
            chat(
                "loop",
                ASKED,
                &[search(OPENED), search(OPENED), search(OPENED)],
                OPENED,
            ),
            Some((5, "plan", "loop")),
        ),
        (
            chat(
                "made-up",
                ASKED,
                &[search(OPENED)],
                "Queen Marta paid for its granite arches.",
            ),
            Some((3, "generation", "unsupported_claim")),
        ),
        (
            relay(
                "relay",
                ASKED,
                OPENED,
                "As I hear, the Orlen bridge opened in 1987.",
            ),
            Some((1, "generation", "unverified_claim")),
        ),
        (
            relay(
                "relay-zh",
                "青屿大桥何时通车？",
                "青屿大桥于2004年通车。",
                "青屿大桥于2004年通车。",
            ),
            Some((1, "generation", "unverified_claim")),
        ),
    ]
}
