// Needs `npm install swagger-ui-dist`, and NODE_PATH set to the `node_modules` that holds it.
app(#{ command: ["node", "fixtures/swagger/serve.cjs", "8002"], url: "http://localhost:8002" });
