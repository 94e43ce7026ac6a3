//! A RAG evaluation harness whose numbers have error bars, failure counts and a record that replays.
