# The server and the load tester. From the top of the repository:
#   docker build -f deploy/Dockerfile -t redoubt .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev build
# The packages that hold the libraries which the programs link.
RUN objdump -p build/bin/redoubt build/bin/redoubt-loadtest | awk '$1 == "NEEDED" { print "*-linux-*/" $2 }' \
    | xargs dpkg -S | cut -d: -f1 | sort -u > /packages

FROM debian:12-slim
COPY --from=build /packages /tmp/packages
RUN apt-get update \
    && xargs apt-get install -y --no-install-recommends ca-certificates < /tmp/packages \
    && rm -r /var/lib/apt/lists/* /tmp/packages \
    && useradd --system --uid 777 redoubt \
    && install -d -o redoubt /var/lib/redoubt
COPY --from=build /src/build/bin/redoubt /src/build/bin/redoubt-loadtest /usr/local/bin/
USER 777
ENV REDOUBT_LISTEN=0.0.0.0:7777 REDOUBT_DATA_DIR=/var/lib/redoubt
EXPOSE 7777
ENTRYPOINT ["redoubt"]
CMD ["serve"]
