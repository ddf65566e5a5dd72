// Python, off the page's thread. It takes {chapter, source}, and answers with {kind, text} until "done".
const emit = (kind, text) => postMessage({ kind, text });
const plainFetch = self.fetch.bind(self);

async function fetched(url, options) {
  const response = await plainFetch(url, options);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response;
}

// Pyodide fetches its own files, so bytes are counted on the way through fetch.
function countDownloads(total) {
  let loaded = 0;
  self.fetch = async (url, options) => {
    try {
      const response = await fetched(url, options);
      const count = new WritableStream({
        write: (chunk) => postMessage({ kind: "progress", loaded: (loaded += chunk.length), total }),
      });
      response.clone().body.pipeTo(count).catch((error) => emit("fatal", error.message));
      return response;
    } catch (error) {
      // Pyodide would wait for ever for a file that it cannot get.
      emit("fatal", error.message);
      throw error;
    }
  };
}

async function start(chapter) {
  const manifest = await (await fetched("manifest.json", { cache: "no-cache" })).json();
  countDownloads(manifest.bytes);
  const stdLibURL = new URL(manifest.stdlib, location).href;
  const [python, ...archives] = await Promise.all([
    import(`./${manifest.pyodide}/pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ stdLibURL })),
    ...Object.keys(manifest.archives).map(async (name) => (await fetch(name)).arrayBuffer()),
  ]);
  self.fetch = plainFetch;
  emit("status", "Starting Python…");
  Object.values(manifest.archives).forEach((extractDir, index) =>
    python.unpackArchive(archives[index], "zip", { extractDir }),
  );
  const { Session } = python.pyimport("verify.render.live.session");
  return chapter ? Session(`${manifest.companion}/${chapter}`) : Session();
}

let session;
onmessage = async ({ data }) => {
  try {
    session ??= await start(data.chapter);
    session.run(data.source, emit);
    emit("done");
  } catch (error) {
    emit("fatal", String(error.message ?? error));
  }
};
