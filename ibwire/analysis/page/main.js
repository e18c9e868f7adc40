// The findings, and what choosing one does.

const chosen = { connection: null, finding: null };

function choose(connection, finding = connection.findings[0]) {
  Object.assign(chosen, { connection, finding });
  for (const row of document.querySelectorAll(".chosen")) row.classList.remove("chosen");
  byId("findings").querySelector(`[data-place="${finding?.place}"]`)?.classList.add("chosen");
  byId("connections").querySelector(`[data-place="${connection?.place}"]`)?.classList.add("chosen");
  byId("connection").hidden = !connection;
  if (connection) showConnection(connection, finding);
  showLadder(connection, finding);
}

function findingRow(finding) {
  const connection = report.connections[finding.connection];
  const click = (event) => {
    if (chosen.finding !== finding) choose(connection, finding);
    const frame = event.target.dataset.goto;
    if (frame) scrollToFrame(frame)?.animate({ opacity: [0.2, 1] }, 600);
  };
  const facts = [finding.count > 1 && counted(finding.count, "case"), !finding.certain && "not certain"];
  return html("div", { class: `finding ${toneOf(finding.kind)}${finding === chosen.finding ? " chosen" : ""}`, "data-place": finding.place, click },
    html("button", { class: "title" }, badge(finding), html("b", {}, connection ? nameOf(connection) : "The link"),
      faint(facts.filter(Boolean).join(" · "))),
    html("p", {}, finding.message.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part))),
    html("div", { class: "frames" }, faint("Frames"),
      finding.frames.map((frame) => html("button", { class: "small", "data-goto": frame }, String(frame)))));
}

// Lists some findings, or all. `pressed` is the button of their kind, if that is what they share.
function listFindings(findings, pressed) {
  for (const button of byId("kinds").children) button.setAttribute("aria-pressed", button === pressed);
  byId("every").hidden = findings === report.findings;
  lazily(byId("findings"), byId("findings"), findings, findingRow);
}

function showFindings() {
  const byKind = new Map(report.findings.map((finding) => [finding.kind, []]));
  for (const finding of report.findings) byKind.get(finding.kind).push(finding);
  const chooseAmong = (findings, pressed) => {
    listFindings(findings, pressed);
    choose(report.connections[findings[0].connection], findings[0]);
  };
  const buttons = [...byKind].map(([kind, findings]) => html("button", {
    class: `badge ${toneOf(kind)}`,
    title: "List only these",
    click: ({ target }) => (target.ariaPressed === "true" ? chooseAmong(report.findings) : chooseAmong(findings, target)),
  }, `${kind} ${grouped(findings.length)}`));
  if (report.findings.length > 2) refill(byId("kinds"), buttons);
  byId("every").onclick = () => chooseAmong(report.findings);
  listFindings(report.findings);
  if (!report.findings.length) {
    byId("findings").append(note(report.connections.length ? "None. Nothing in this capture points to a fault." : "None."));
  }
}

// Its findings may be far down the list, or not in it yet.
function chooseFromTable(connection) {
  const { findings } = connection, list = byId("findings");
  if (findings.length && (list.scrollHeight > list.clientHeight || !byId("every").hidden)) listFindings(findings);
  choose(connection);
  byId(findings.length ? "top" : "connection").scrollIntoView({ block: "nearest" });
}

async function start() {
  const packed = Uint8Array.from(atob(byId("data").textContent), (character) => character.charCodeAt(0));
  report = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  report.connections.forEach((connection, place) => (connection.place = place));
  report.findings.forEach((finding, place) => {
    finding.place = place;
    report.connections[finding.connection]?.findings.push(finding);
  });
  byId("plain").remove();
  document.querySelector("main").hidden = false;
  showFindings();
  showConnections(chooseFromTable);
  showLink();
  const [worst] = report.findings, [first] = report.connections;
  byId("table-card").hidden = !first;
  if (worst) choose(report.connections[worst.connection], worst);
  else if (first) choose(first);
  else {
    byId("ladder-card").hidden = byId("connection").hidden = true;
    byId("top").classList.add("alone");
  }
  // The width also changes when a scroll bar comes or goes.
  new ResizeObserver(() => {
    const drawn = document.querySelector(".plot > svg"), width = byId("connection").clientWidth;
    if (drawn && width && Math.abs(drawn.clientWidth + 28 - width) > 1) {
      requestAnimationFrame(() => chosen.connection && showConnection(chosen.connection, chosen.finding));
    }
  }).observe(byId("left"));
}

const started = start();
