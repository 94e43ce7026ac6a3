//! The review page. Its files hold no records, so they need no key.

use axum::Router;
use axum::http::header;
use axum::response::Redirect;
use axum::routing::get;

const FILES: [(&str, &str, &str); 4] = [
    (
        "/review",
        "text/html",
        include_str!("../../page/review.html"),
    ),
    (
        "/review.css",
        "text/css",
        include_str!("../../page/review.css"),
    ),
    (
        "/review.js",
        "text/javascript",
        include_str!("../../page/review.js"),
    ),
    (
        "/words.js",
        "text/javascript",
        include_str!("../../page/words.js"),
    ),
];

pub fn files<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let home = Router::new().route("/", get(async || Redirect::to("review")));
    FILES.into_iter().fold(home, |routes, (path, kind, text)| {
        let file = async move || {
            (
                [(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))],
                text,
            )
        };
        routes.route(path, get(file))
    })
}
