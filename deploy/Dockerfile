# The server and the load tester. From the top of the repository:
#   docker build -f deploy/Dockerfile -t redoubt .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
# A mount would save this layer, but needs BuildKit, which is off in Debian 12's Docker.
COPY --from=build /src/build/package/redoubt_*.deb /package/
# apt brings the libraries that the package depends on, libpq and Lua among them.
# The base image leaves out /usr/share/doc, where the licences of the libraries are.
RUN groupadd --system --gid 777 redoubt \
    && useradd --system --uid 777 --gid 777 redoubt \
    && apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl /package/redoubt_*.deb \
        -o 'Dpkg::Options::=--path-include=/usr/share/doc/redoubt/*' \
    && rm -r /package /var/lib/apt/lists/*
USER 777:777
# Tells the server that its own address is private, also under a runtime that leaves no sign.
ENV container=oci
ENV REDOUBT_LISTEN=0.0.0.0:7777 REDOUBT_DATA_DIR=/var/lib/redoubt
EXPOSE 7777
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7778/healthz"]
ENTRYPOINT ["redoubt"]
CMD ["serve"]
