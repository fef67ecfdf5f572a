FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock build.rs ./
COPY benches benches
COPY migrations migrations
COPY samples samples
COPY src src
# The image is always given a database, so it leaves out the code that fetches PostgreSQL.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked --no-default-features \
    && cp target/release/testsift /usr/local/bin/testsift

FROM debian:bookworm-slim
# Debian keeps only the current version of a package, so a pinned one would soon break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin testsift
COPY --from=build /usr/local/bin/testsift /usr/local/bin/testsift
USER 10001

# DATABASE_URL and TESTSIFT_ADMIN_KEY must be set when the container is run.
ENV TESTSIFT_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["testsift"]
