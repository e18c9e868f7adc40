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
    html("p", {}, finding.message),
    html("div", { class: "frames" }, faint("Frames"),
      finding.frames.map((frame) => html("button", { class: "small", "data-goto": frame }, String(frame)))));
}

function showFindings() {
  const list = byId("findings"), byKind = new Map();
  for (const finding of report.findings) (byKind.get(finding.kind) ?? byKind.set(finding.kind, []).get(finding.kind)).push(finding);
  const buttons = [...byKind].map(([kind, findings], index) => html("button", {
    class: `badge ${toneOf(kind)}`,
    "aria-pressed": false,
    title: "List only these",
    click: () => {
      const isOn = buttons[index].ariaPressed !== "true", [first] = isOn ? findings : report.findings;
      buttons.forEach((button, other) => button.setAttribute("aria-pressed", isOn && other === index));
      lazily(list, list, isOn ? findings : report.findings, findingRow);
      choose(report.connections[first.connection], first);
    },
  }, `${kind} ${grouped(findings.length)}`));
  if (report.findings.length > 2) refill(byId("kinds"), buttons);
  lazily(list, list, report.findings, findingRow);
  if (!report.findings.length) list.append(note(report.connections.length ? "None. Nothing in this capture points to a fault." : "None."));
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
  showConnections((connection) => {
    choose(connection);
    byId("connection").scrollIntoView({ block: "nearest" });
  });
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
