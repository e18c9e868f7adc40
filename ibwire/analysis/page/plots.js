// PSN and goodput against time, on one time axis that a drag zooms.

const ROLE_NAMES = ["request", "response", "ACK", "repeated or late", "NAK", "bad CRC"];
const CASES_KEPT = 3; // How many of a finding's cases it has frames for, as a rule.
const MARGIN = { left: 66, right: 10, top: 16, bottom: 22 };
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
// Shapes as well as colours tell the roles apart.
const MARKS = {
  new: ["dots", circle],
  response: ["dots", (x, y, r) => `M${x - r} ${y - r}h${2 * r}v${2 * r}h${-2 * r}z`],
  ack: ["strokes", (x, y, r) => `M${x - r} ${y}l${r} ${r}l${1.4 * r} ${-2.2 * r}`],
  repeat: ["dots", (x, y, r) => `M${x} ${y - r - 1.5}l${r + 1.5} ${r + 1.5}l${-r - 1.5} ${r + 1.5}l${-r - 1.5} ${-r - 1.5}z`],
  nak: ["strokes", (x, y, r) => `M${x - r - 1} ${y - r - 1}l${2 * r + 2} ${2 * r + 2}m0 ${-2 * r - 2}l${-2 * r - 2} ${2 * r + 2}`],
  damaged: ["dots", (x, y, r) => `M${x} ${y - r - 2}l${r + 2} ${2 * r + 3}h${-2 * r - 4}z`],
};
const marks = (role, places, radius) =>
  svg("path", { class: `${MARKS[role][0]} ${role}`, d: places.map(([x, y]) => MARKS[role][1](x, y, radius)).join("") });
const legendKey = (role, ...text) => html("span", {}, svg("svg", { width: 12, height: 12 }, marks(role, [[6, 6]], 3)), ...text);
const extent = (values) => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
const padded = ([low, high], part, least) => [low - Math.max((high - low) * part, least), high + Math.max((high - low) * part, least)];

function ticks([low, high], most, least = 1) {
  const rough = Math.max((high - low) / most, least), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function timeText(time, [low, high]) {
  if (report.by_frame) return `frame ${Math.round(time)}`;
  return duration(time, Math.min(15, 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(high) / (high - low))))));
}

// Axes, with a drag that zooms. What is drawn into `inside` is clipped to them.
function axes(view, height, range, yTicks, yText, label) {
  const width = view.width, right = width - MARGIN.right, bottom = height - MARGIN.bottom, [from, to] = view.times;
  const x = (time) => MARGIN.left + ((time - from) / (to - from)) * (right - MARGIN.left);
  const y = (value) => bottom - ((value - range[0]) / (range[1] - range[0])) * (bottom - MARGIN.top);
  const timeAt = (left) => from + ((left - MARGIN.left) / (right - MARGIN.left)) * (to - from);
  const box = { x: MARGIN.left, y: 0, width: right - MARGIN.left, height: bottom + 1 };
  const inside = svg("svg", { ...box, viewBox: Object.values(box).join(" ") });
  const brush = svg("rect", { class: "brush", y: MARGIN.top, height: bottom - MARGIN.top, width: 0 });
  const root = svg("svg", { width, height, role: "img", "aria-label": label },
    yTicks.flatMap((value) => [
      svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: MARGIN.left - 7, y: y(value) + 4, "text-anchor": "end" }, yText(value)),
    ]),
    ticks(view.times, width / 95).flatMap((time) => [
      svg("line", { class: "grid", x1: x(time), x2: x(time), y1: MARGIN.top, y2: bottom + 4 }),
      svg("text", { x: x(time), y: bottom + 16, "text-anchor": x(time) > width - 30 ? "end" : "middle" }, timeText(time, view.times)),
    ]),
    inside, brush);
  const place = (event) => [event.clientX - root.getBoundingClientRect().left, event.clientY - root.getBoundingClientRect().top];
  let start = null;
  filled(root, {
    pointerdown: (event) => { if (!event.button) { [start] = place(event); root.setPointerCapture(event.pointerId); } },
    pointermove: (event) => {
      if (start !== null) filled(brush, { x: Math.min(start, place(event)[0]), width: Math.abs(start - place(event)[0]) }, []);
    },
    pointerup: (event) => {
      const ends = extent([start ?? place(event)[0], place(event)[0]]);
      start = null;
      brush.setAttribute("width", 0);
      if (ends[1] - ends[0] > 5) view.zoom(padded(ends.map(timeAt), 0, 2));
    },
    dblclick: () => view.zoom(null),
  }, []);
  return { root, inside, x, y, place, right, bottom };
}

// The sample, and every packet that a ladder has, so that zooming to a finding shows its detail.
function pointsOf(trace, requester) {
  return trace.spaces[requester].map((sample, role) => {
    const points = new Map(sample.points.map(([frame, time, psn]) => [frame, { frame, time, psn, role }]));
    for (const step of trace.steps) if (step.requester === requester && step.role === role) points.set(step.frame, step);
    return [...points.values()].sort((a, b) => a.frame - b.frame);
  });
}

function flagFindings(plot, connection, requester) {
  const taken = [];
  for (const finding of connection.findings) {
    const first = connection.trace.steps.find((step) => finding.frames.includes(step.frame));
    const x = plot.x(first?.time), tone = toneOf(finding.kind), width = 7 * kindText(finding).length;
    if (first?.requester !== requester || x < MARGIN.left || x > plot.right) continue;
    const left = Math.min(x + 4, plot.right - width), level = taken.filter(([a, b]) => left < b && left + width > a).length;
    taken.push([left, left + width]);
    plot.inside.prepend(svg("line", { class: `flag ${tone}`, x1: x, x2: x, y1: 4, y2: plot.bottom }));
    plot.inside.append(svg("text", { class: `label ${tone}`, x: left, y: 12 + 13 * level }, kindText(finding)));
  }
}

function psnPlot(view, connection, finding, requester, height) {
  const byRole = pointsOf(connection.trace, requester), samples = connection.trace.spaces[requester];
  const visible = byRole.map((points) => points.filter((p) => p.time >= view.times[0] && p.time <= view.times[1]));
  const all = visible.flat(), believed = all.filter((p) => ROLES[p.role] !== "damaged");
  const range = padded(extent([believed, all, byRole.flat()].find((points) => points.length).map((p) => p.psn)), 0.06, 0.7);
  const title = `PSNs of ${endText(connection.ends[requester])}`;
  const lap = (range[0] + range[1]) / 2 - wrapped((range[0] + range[1]) / 2); // So that ticks are round after a wrap.
  const levels = ticks(range.map((psn) => psn - Math.round(lap)), height / 30).map((psn) => psn + Math.round(lap));
  const plot = axes(view, height, range, levels, (psn) => String(wrapped(psn)), title);
  const at = (p) => [Math.round(plot.x(p.time) * 10) / 10, Math.round(plot.y(p.psn) * 10) / 10];
  const radius = (points) => (points.length > 400 ? 1.3 : all.length > 150 ? 2 : 3);
  const isWhole = samples[0].seen === byRole[0].length; // Then nothing was sent between two marks.
  const thread = visible[0].map(at).map(([x, y], i) => (!i ? `M${x} ${y}` : isWhole ? `H${x}V${y}` : `L${x} ${y}`)).join("");
  const rings = all.filter((p) => finding?.frames.includes(p.frame)).map((p) => circle(...at(p), 7.5));
  plot.inside.append(svg("path", { class: "thread new", d: thread }), svg("path", { class: "ring", d: rings.join("") }),
    ...[2, 1, 0, 3, 4, 5].map((role) => marks(ROLES[role], visible[role].map(at), radius(visible[role]))));
  flagFindings(plot, connection, requester);
  filled(plot.root, {
    pointermove: (event) => {
      const [x, y] = plot.place(event), distance = (p) => Math.hypot(plot.x(p.time) - x, plot.y(p.psn) - y);
      const p = all.reduce((best, other) => (distance(other) < distance(best) ? other : best), all[0]);
      const when = p && !report.by_frame ? `, at ${duration(p.time, 7)}` : "";
      view.say(p && distance(p) < 20 && `Frame ${p.frame}${when}: ${ROLE_NAMES[p.role]}, PSN ${wrapped(p.psn)}`);
    },
    pointerleave: () => view.say(null),
  }, []);
  view.isThinned ||= samples.some((sample, role) => sample.seen > byRole[role].length);
  const keys = samples.map(({ seen }, role) => seen > 0 && legendKey(ROLES[role], `${ROLE_NAMES[role]} ${grouped(seen)}`));
  return html("div", { class: "plot psn" }, html("div", { class: "legend" }, html("h3", {}, title), keys), plot.root);
}

// [from, to, Gb/s]. The slices may end with the payload, long before the direction does, so they are widened to cover it.
function goodputSteps(way) {
  const joined = Math.floor((way.last_ns - way.first_ns) / way.slice_ns / way.slice_bytes.length) + 1, ns = joined * way.slice_ns;
  const steps = Array.from({ length: Math.floor((way.last_ns - way.first_ns) / ns) + 1 }, (_, i) =>
    [way.first_ns + i * ns, way.first_ns + (i + 1) * ns, sum(way.slice_bytes.slice(i * joined, (i + 1) * joined))]);
  // The last is cut short, so it joins the one before.
  if (steps.length > 1) steps.at(-2)[2] += steps.pop()[2];
  steps.at(-1)[1] = way.last_ns;
  return steps.map(([from, to, bytes]) => [from, to, (8 * bytes) / (to - from)]);
}

function goodputPlot(view, ways) {
  const lines = ways.map(goodputSteps), tones = ["new", "response"];
  const range = [0, 1.08 * Math.max(1e-9, ...lines.flat().map((step) => step[2]))];
  const plot = axes(view, 112, range, ticks(range, 3.5, 1e-9), rate, "Goodput");
  const x = (time) => Math.max(0, Math.min(view.width, plot.x(time)));
  lines.forEach((steps, i) => {
    const outline = steps.map(([, to, gbps]) => `V${plot.y(gbps)}H${x(to)}`).join("");
    plot.inside.append(svg("path", { class: `area ${tones[i]}`, d: `M${x(steps[0][0])} ${plot.bottom}${outline}V${plot.bottom}` }));
  });
  const keys = ways.map((way, i) => legendKey(tones[i], `from ${endText(way.source)}`));
  return html("div", { class: "plot goodput" }, html("div", { class: "legend" }, html("h3", {}, "Goodput"), keys), plot.root);
}

function showConnection(connection, finding, zoomed = null) {
  const card = byId("connection"), { trace, directions } = connection, hint = html("p", { class: "hint faint" });
  const whole = extent(directions.flatMap((w) => (report.by_frame ? [w.first_frame, w.last_frame] : [w.first_ns, w.last_ns])));
  const view = {
    width: Math.max(card.clientWidth - 28, 200),
    times: zoomed ?? padded(whole, 0.015, 0.5),
    zoom: (times) => {
      const hadFocus = card.contains(document.activeElement);
      showConnection(connection, finding, times);
      if (hadFocus) byId("zoom")?.focus();
    },
    say: (text) => {
      const thinned = view.isThinned ? " Packets of one kind that are close in time share a mark." : "";
      hint.textContent = text || `Drag to zoom, and double-click to return.${thinned}`;
    },
  };
  const requesters = [0, 1].filter((end) => trace?.spaces[end].some((sample) => sample.seen));
  const carrying = directions.filter((way) => way.slice_bytes?.length && way.payload_bytes && way.last_ns > way.first_ns);
  const plots = requesters.map((end) => psnPlot(view, connection, finding, end, requesters.length > 1 ? 160 : 230));
  if (carrying.length) plots.push(goodputPlot(view, carrying));
  view.say(null);
  // About one case's share of the frames, since the cases may be far apart.
  const firstCase = finding?.frames.slice(0, Math.ceil(finding.frames.length / Math.min(finding.count, CASES_KEPT)));
  const near = finding && trace ? stepsAround(firstCase, connection) : [];
  const zoom = plots.length > 0 && (zoomed || near.length > 1) && html("button",
    { id: "zoom", class: "small push", click: () => view.zoom(zoomed ? null : padded(extent(near.map((p) => p.time)), 0.05, 1)) },
    zoomed ? "Show all" : "Zoom to finding");
  const facts = [connection.transport, connection.service, connection.mtu && `MTU ${connection.mtu}`, report.doubts[connection.pairing]];
  refill(card, html("div", { class: "bar" }, html("h2", {}, nameOf(connection)), faint(facts.filter(Boolean).join(" · ")), zoom),
    !directions.length && note("It carried no packets."),
    directions.length > 0 && !trace && note("Its packets were left out to keep the page small. ", ...howToSee(connection)),
    plots, plots.length > 0 && hint, directions.length > 0 && figures(connection));
}
