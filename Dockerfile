FROM node:26-trixie-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/build.js && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:26-trixie-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/build build
COPY --from=build /app/examples examples
COPY --from=build /app/prisma/migrations prisma/migrations
RUN ln -s /app/bin/mapwright.js /usr/local/bin/mapwright && install -d -m 700 -o node -g node /data
USER node
ENV MAPWRIGHT_DATA=/data
VOLUME /data
EXPOSE 4280
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4280/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["mapwright"]
CMD ["serve", "--host", "0.0.0.0"]
