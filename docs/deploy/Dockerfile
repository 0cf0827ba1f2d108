# From the top of the repository:
#   docker build -f docs/deploy/Dockerfile -t intercut-relay .
#   docker run -p 7420:7420/udp -p 7420:7420/tcp -v intercut:/data --stop-timeout 7200 intercut-relay --public-address HOST:7420
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p intercut-server && mkdir /data

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/release/intercut-relay /usr/local/bin/
COPY --from=build --chown=65532:65532 /data /data
VOLUME /data
EXPOSE 7420/udp 7420/tcp 9420/tcp
ENTRYPOINT ["intercut-relay", "--listen", "0.0.0.0:7420", "--data", "/data", "--metrics", "0.0.0.0:9420"]
