FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package ragtrial && strip target/release/ragtrial

FROM debian:bookworm-slim
# curl is for health checks, and the font for Chinese in the plots.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 ragtrial \
    && install --directory --owner ragtrial /work /models
COPY --from=build /source/target/release/ragtrial /usr/local/bin/
USER 1000
ENV HF_HOME=/models
WORKDIR /work
EXPOSE 8000
ENTRYPOINT ["ragtrial"]
CMD ["--help"]
