// The warehouse in a worker: DuckDB-Wasm over a copy in memory, with results as plain values.

const MOST_ROWS = 100_000;

// A count that rises from zero moves infinitely. DuckDB 1.4 then fails a whole `summarize`, where
// later versions give NaN for that one standard deviation.
const LENIENT_STDDEV = `create temp macro stddev(x) as
  case when bool_and(isfinite(x::double)) then stddev_samp(if(isfinite(x::double), x, null)) end`;

const literal = (value) => `'${value.replaceAll("'", "''")}'`;

// Join the parts of a gzipped file.
async function download(parts, type, onBytes) {
  const counted = (chunk, out) => (onBytes(chunk.length), out.enqueue(chunk));
  const pieces = parts.map(async (part) => {
    const response = await fetch(part);
    if (!response.ok) throw new Error(`Cannot download ${part} (${response.status}). Reload the page.`);
    return new Response(response.body.pipeThrough(new TransformStream({ transform: counted }))).arrayBuffer();
  });
  const whole = new Blob(await Promise.all(pieces)).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Blob([await new Response(whole).arrayBuffer()], { type });
}

// A function that makes a value of this Arrow type into what table.js shows.
function reader(type, column) {
  const { DataType } = Arrow;
  const known = (read) => (value) => (value === null || value !== value ? null : read(value));
  const inner = () => type.children.map((child) => reader(child.type, column));
  if (DataType.isInt(type)) return known((n) => (Number.isSafeInteger(Number(n)) ? Number(n) : String(n)));
  if (DataType.isDate(type)) return known((time) => new Date(time).toISOString().slice(0, 10));
  if (DataType.isTimestamp(type)) return known((time) => new Date(time).toISOString().slice(0, -1));
  if (DataType.isList(type) || DataType.isFixedSizeList(type)) {
    const [item] = inner();
    return known((list) => Array.from(list, item));
  }
  if (DataType.isStruct(type)) {
    const fields = inner();
    const field = ([name, value], index) => `${name}: ${text(fields[index](value), "plain")}`;
    return known((row) => `{${Array.from(row, field).join(", ")}}`);
  }
  if (["Utf8", "Float", "Bool", "Null", "Dictionary"].some((kind) => DataType[`is${kind}`](type))) {
    return known((value) => value);
  }
  throw new Error(`The console cannot show the type of ${column}. Cast it: ${column}::varchar`);
}

class Warehouse {
  constructor(downloads, report) {
    Object.assign(this, { downloads, report });
  }

  async fetchFiles() {
    if (location.protocol === "file:") {
      throw new Error("Browsers do not run DuckDB from a disk. Open the site from a web host, or with genekb site --serve.");
    }
    let arrived = 0;
    const megabytes = (bytes) => Math.round(bytes / 1e6);
    const count = (bytes) =>
      this.report(`Downloading: ${megabytes((arrived += bytes))} of ${megabytes(this.downloads.bytes)} MB`);
    return Promise.all([
      import("../engine/duckdb.js"),
      download(this.downloads.program, "application/wasm", count).then(URL.createObjectURL),
      download(this.downloads.data, "", count),
    ]);
  }

  async connect(signal) {
    this.files ??= this.fetchFiles().catch((error) => ((this.files = null), Promise.reject(error)));
    const [duckdb, program, data] = await this.files;
    signal.throwIfAborted();
    this.report("Starting DuckDB…");
    // Only a worker made from a blob inherits the page's content security policy.
    const script = `importScripts(${JSON.stringify(new URL("engine/worker.js", location))})`;
    this.worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    const db = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), this.worker);
    await new Promise((resolve, reject) => {
      this.worker.onerror = () => reject(new Error("DuckDB could not start. Reload the page."));
      db.instantiate(program).then(resolve, reject);
    });
    await db.open({ query: { castDecimalToDouble: true } });
    await db.registerFileBuffer("warehouse.duckdb", new Uint8Array(await data.arrayBuffer()));
    const connection = await db.connect();
    await connection.query(`
      set autoinstall_known_extensions = false;
      set autoload_known_extensions = false;
      attach 'warehouse.duckdb' as warehouse (read_only);
      use warehouse;
      set enable_external_access = false;
      set lock_configuration = true`);
    return connection;
  }

  // Ending the worker stops any query at once, which asking DuckDB to cancel does not.
  stop() {
    this.worker?.terminate();
    this.connection = null;
  }

  // The first MOST_ROWS rows, as `names` and a list of `values` for each.
  async query(sql, signal) {
    this.connection ??= await this.connect(signal);
    this.report("Running…");
    return this.rows(sql).catch(async (error) => {
      if (!/^summarize/i.test(sql.replace(/--.*/g, "").trim()) || !/STDDEV/.test(error.message)) throw error;
      await this.connection.query(LENIENT_STDDEV);
      return this.rows(sql).finally(() => this.connection.query("drop macro temp.stddev"));
    });
  }

  async rows(sql) {
    const start = performance.now();
    const batches = await this.connection.send(sql, true);
    await batches.open();
    const { fields } = batches.schema;
    const readers = fields.map(({ type, name }) => reader(type, name));
    const values = fields.map(() => []);
    for await (const batch of batches) {
      values.forEach((column, index) => {
        for (const value of batch.getChildAt(index)) column.push(readers[index](value));
      });
      if (values[0].length > MOST_ROWS) break;
    }
    return {
      names: fields.map(({ name }) => name),
      values: values.map((column) => column.slice(0, MOST_ROWS)),
      isCut: values[0].length > MOST_ROWS,
      seconds: (performance.now() - start) / 1000,
    };
  }

  // The address of each gene's page, where it has one.
  async pagesOf(geneIds, signal) {
    const wanted = literal([...new Set(geneIds)].join(" "));
    const { values: [ids, addresses] } = await this.query(
      `from store.gene_page where gene_id in (select unnest(string_split(${wanted}, ' ')))`,
      signal,
    );
    const pages = new Map(ids.map((id, row) => [id, addresses[row]]));
    return geneIds.map((id) => pages.get(id));
  }
}
