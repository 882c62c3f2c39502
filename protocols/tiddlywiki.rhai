// Needs `npm install tiddlywiki`.
app(#{ command: ["tiddlywiki", "~/wiki", "--listen", "port=8003"], url: "http://127.0.0.1:8003" });

on_reset(|sandbox| sandbox.run(["tiddlywiki", "~/wiki", "--init", "server"]));
