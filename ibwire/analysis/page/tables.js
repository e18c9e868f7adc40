// The tables. A column sorts by its `value`, and shows the `text` of that. Numbers are set to the right.

const column = (name, value, text) => ({ name, value, text });
const total = (connection, value) => sum(connection.directions.map(value));
const naksOf = (way) => sum(Object.values(way.naks));
const operationsOf = (way) => Object.entries(way.operations).map(([name, count]) => `${grouped(count)} ${name}`).join(", ");
const collate = new Intl.Collator("en", { numeric: true }).compare;
const alignment = (column) => (column.text && !column.isText ? "number" : "");

function meanOf(connection, name) {
  const count = total(connection, (way) => way[name]?.count ?? 0);
  return count ? total(connection, (way) => (way[name] ? way[name].mean * way[name].count : 0)) / count : null;
}

function cellOf(column, item) {
  const value = column.value(item), isNothing = value == null || value === "" || (!value && !column.isText);
  const content = value == null || value === "" ? "–" : column.text ? column.text(value, item) : value;
  return html("td", { class: `${alignment(column)}${isNothing ? " nothing" : ""}` }, content);
}

// Returns a function that sets its items. Headings are buttons, so the keyboard sorts too.
function sortableTable(scroller, columns, decorate = (row) => row) {
  const body = html("tbody", {});
  let items = [], sortedBy = null, sign = 1;
  const draw = () => {
    let ordered = items;
    if (sortedBy) {
      const compare = (a, b) =>
        (a == null) - (b == null) || sign * (typeof a === "string" && b != null ? collate(a, b) : a - b);
      ordered = items.map((item) => [sortedBy.value(item), item]).sort((a, b) => compare(a[0], b[0])).map((pair) => pair[1]);
    }
    lazily(scroller, body, ordered, (item) => decorate(html("tr", {}, columns.map((column) => cellOf(column, item))), item));
  };
  const headings = columns.map((column, index) => html("th", { class: alignment(column), scope: "col" }, html("button", {
    click: () => {
      sign = sortedBy === column ? -sign : alignment(column) ? -1 : 1;
      sortedBy = column;
      for (const heading of headings) heading.removeAttribute("aria-sort");
      headings[index].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      draw();
    },
  }, column.name)));
  refill(scroller, html("table", {}, html("thead", {}, html("tr", {}, headings)), body));
  return (given) => { items = given; draw(); };
}

function figures(connection) {
  const spread = (text) => ({ min, mean, max }) => (text(min) === text(max) ? text(min) : `${text(mean)} (${text(min)} to ${text(max)})`);
  const naks = (way) => Object.entries(way.naks).filter(([, n]) => n).map(([name, n]) => `${grouped(n)} ${name}`).join(", ");
  const rows = [
    column("Operations", operationsOf),
    column("Message size", (way) => way.message_sizes, spread(size)),
    column("ACK time", (way) => way.ack_latency_ns, spread(duration)),
    column("READ time", (way) => way.read_latency_ns, spread(duration)),
    column("NAKs sent", naks),
  ].filter((row) => connection.directions.some(row.value));
  return rows.length > 0 && html("div", { id: "figures", class: "scroll" }, html("table", {},
    html("thead", {}, html("tr", {}, html("td", {}), connection.directions.map((way) => html("th", {}, `From ${endText(way.source)}`)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, html("th", { scope: "row" }, row.name),
      connection.directions.map((way) => cellOf({ ...row, isText: true }, way)))))));
}

function showConnections(choose) {
  const all = report.connections;
  const summed = (name, value, text = grouped) => column(name, (connection) => total(connection, value), text);
  const findings = (_, { findings }) =>
    findings.length ? [badge(findings[0]), findings.length > 1 && faint(`+${findings.length - 1}`)] : faint("none");
  const inDecimal = ({ ends: [a, b] }) => `${a.address} ${b.address} ${a.qp} ${b.qp}`; // Which collates, as hex does not.
  const columns = [
    { ...column("Findings", (c) => c.place, findings), isText: true },
    { ...column("Connection", inDecimal, (_, c) => html("button", {}, nameOf(c))), isText: true },
    column("Type", (c) => c.transport + (c.pairing_is_sure ? "" : "?")),
    summed("Packets", (way) => way.packets),
    summed("Payload", (way) => way.payload_bytes, size),
    summed("Goodput", (way) => way.goodput_gbps ?? 0, rate),
    column("ACK time", (c) => meanOf(c, "ack_latency_ns"), (ns) => duration(ns)),
    column("READ time", (c) => meanOf(c, "read_latency_ns"), (ns) => duration(ns)),
    summed("Resent", (way) => way.retransmitted_bytes, size),
    summed("Recovery", (way) => way.recovery_ns, (ns) => duration(ns)),
    summed("NAKs", naksOf),
    summed("ECN", (way) => way.ecn_marks),
    summed("CNPs", (way) => way.cnps),
  ];
  const setItems = sortableTable(byId("connections"), columns, (row, connection) =>
    filled(row, { "data-place": connection.place, class: connection === chosen.connection ? "chosen" : null, click: () => choose(connection) }, []));
  const wordsOf = (c) => [nameOf(c), c.transport, c.service, ...c.findings.map(kindText)].join(" ").toLowerCase();
  const filter = () => {
    const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    const matching = all.filter((c) => words.every((word) => (c.words ??= wordsOf(c)).includes(word)));
    byId("shown").textContent = words.length ? `${grouped(matching.length)} of ${grouped(all.length)}` : grouped(all.length);
    setItems(matching);
  };
  byId("filter").addEventListener("input", filter);
  filter();
}

function showLink() {
  const card = (id, title, remark, columns, items) => {
    if (!items.length) return;
    const scroller = html("div", { class: "scroll" });
    byId("link").append(html("section", { id }, html("div", { class: "bar" }, html("h2", {}, title), faint(remark)), scroller));
    sortableTable(scroller, columns)(items);
  };
  const label = (name, key) => ({ ...column(name, (item) => item[key], String), isText: true });
  const count = (name, key) => column(name, (item) => item[key], grouped);
  const share = (part) => [`${(100 * part).toFixed(1)} %`, html("meter", { value: part, low: 0.05, high: 0.5, optimum: 0 })];
  card("pauses", "PFC pauses", `quanta are timed at ${report.link_gbps} Gb/s`, [
    label("From", "source"), label("Priority", "priority"), count("Pauses", "pauses"), count("Resumes", "resumes"),
    column("Paused", (p) => p.paused_ns, (ns) => duration(ns)),
    column("Of the capture", (p) => (report.span_ns ? Math.min(1, p.paused_ns / report.span_ns) : null), share),
  ], report.pauses);
  card("lanes", "Lane credits", "the 64-byte blocks that the sender had left, each time that it was given more", [
    label("Interface", "interface"), label("Lane", "lane"), count("Data packets", "data_packets"),
    count("Flow-control packets", "flow_control_packets"),
    ...[["Least", "min"], ["Mean", "mean"], ["Most", "max"]].map(([name, key]) => column(name, (lane) => lane.credits?.[key], grouped)),
    count("Starved", "starved"),
  ], report.lanes);
}
