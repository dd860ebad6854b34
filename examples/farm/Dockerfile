# A farm worker. Untried: no Docker engine has built it. Build from the repository's root, so that it is your own release.
FROM node:20-slim
WORKDIR /verdure
COPY . .
RUN node scripts/setup.mjs
USER node
ENTRYPOINT ["node", "bin/verdure.cjs"]
CMD ["worker", "--redis", "redis://redis:6379"]
