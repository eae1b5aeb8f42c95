# From the project's root: docker build --platform linux/amd64 -f docker/Dockerfile -t pdf-parser .

FROM docker.io/library/rust:1.95.0-bookworm AS build
WORKDIR /source
COPY . .
# The build downloads the OCR models. This names a mirror to take them from.
ARG PDF_PARSER_MODELS_URL
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    docker/rootfs.sh /rootfs

FROM scratch
LABEL org.opencontainers.image.title="pdf-parser" \
      org.opencontainers.image.description="Extracts text and tables from PDFs"
COPY --from=build /rootfs/ /
USER 1001:1001
# Beyond loopback the service wants PDF_PARSER_TOKEN. The port is $PORT, or else 8080.
ENV PDF_PARSER_LISTEN=0.0.0.0
ENV PDF_PARSER_MODELS=/models
EXPOSE 8080
ENTRYPOINT ["/pdf-parser"]
CMD ["serve"]
