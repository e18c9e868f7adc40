// The ladder diagram. A tap sees each packet at one moment, so the arrows are level.

const CONTEXT_BEFORE = 4, CONTEXT_AFTER = 5;
const SHORTEST_TIMEOUT_NS = 8e3, ALWAYS_LONG_NS = 50e6;
const NAKS = ["sequence error", "invalid request", "access error", "operational error", "invalid RD request"];

// The kept packets that are near these frames, and those of the frames that are not the connection's own.
function stepsAround(frames, connection) {
  const steps = connection?.trace?.steps ?? [];
  const near = new Set();
  for (const frame of frames) {
    const at = steps.find((step) => step.frame >= frame);
    for (const step of at ? steps : []) {
      if (step.ordinal >= at.ordinal - CONTEXT_BEFORE && step.ordinal <= at.ordinal + CONTEXT_AFTER) near.add(step);
    }
    if (at?.frame !== frame && report.described[frame]) {
      const [time, line] = report.described[frame];
      const [, source, text] = line.match(/^(.*?) > .*?  (.*)$/) ?? [, "", line];
      const side = connection && source === connection.ends[1].address && source !== connection.ends[0].address ? 1 : 0;
      near.add({ frame, time, side, source, text: text.replace(/^UD_SEND_ONLY .*?(?=CM )| icrc=ok| vcrc=ok/g, "") });
    }
  }
  return [...near].sort((a, b) => a.frame - b.frame);
}

function labelOf(step, fillsGap) {
  if (step.text) return [step.text];
  const role = ROLES[step.role];
  let name = (report.opcodes[step.opcode] ?? `opcode 0x${step.opcode.toString(16)}`)
    .replace(/^(RC|UC|UD|RD|XRC)_(RDMA_)?/, "").replace("WITH_IMMEDIATE", "+ imm").replaceAll("_", " ")
    .replace(/ (FIRST|MIDDLE|LAST|ONLY|REQUEST|RESPONSE)/g, (word) => word.toLowerCase()).replace("ACKNOWLEDGE", "ACK");
  const isRnr = step.syndrome >> 5 === 1;
  if (role === "nak") name = isRnr ? "RNR NAK" : `NAK, ${NAKS[step.syndrome & 31] ?? "reserved code"}`;
  const remarks = [role === "repeat" && (fillsGap ? "fills the gap" : "again"), role === "damaged" && "bad CRC", step.marked && "ECN"];
  return [
    role === "nak" ? html("b", {}, name) : name,
    role !== "other" && ` · PSN ${wrapped(step.psn)}`,
    step.size > 0 && role !== "other" && !name.endsWith("middle") && faint(` ·\u00a0${grouped(step.size)}\u00a0B`),
    ...remarks.filter(Boolean).flatMap((remark) => [" ", html("b", {}, remark)]),
  ];
}

const rung = (classes, attributes, frame, time, ...lane) =>
  html("div", { class: `rung ${classes}`, ...attributes }, html("span", {}, frame), html("span", {}, time),
    html("div", { class: "lane" }, ...lane));
const arrow = (...label) => html("div", { class: "arrow" }, ...label);
const leftOut = (count, noun = "packet") => rung("pause skip", {}, "", "", `${counted(count, noun)} not shown`);

function rungsOf(steps, finding, packets) {
  const proofs = finding?.frames ?? [], isOnlyUnseen = finding?.kind === "capture-gap";
  const waits = steps.slice(1).map((step, i) => step.time - steps[i].time).sort((a, b) => a - b);
  // Long beside the usual step and near the longest, or else long by any measure.
  const longWait = Math.min(Math.max(20 * waits[(waits.length - 1) >> 1], waits.at(-1) / 2, SHORTEST_TIMEOUT_NS), ALWAYS_LONG_NS);
  const rungs = [], gaps = [], filledGaps = new Set();
  let next = 0;
  steps.forEach((step, i) => {
    const since = i ? step.time - steps[i - 1].time : null, skipped = step.text ? 0 : step.ordinal - next;
    if (skipped > 0) rungs.push(leftOut(skipped));
    else if (!packets && i && step.frame > steps[i - 1].frame + 1) rungs.push(leftOut(step.frame - steps[i - 1].frame - 1, "frame"));
    else if (since >= longWait && !step.text && !report.by_frame) {
      rungs.push(rung("pause wait", {}, "", "", "nothing for ", html("b", {}, duration(since))));
    }
    if (!step.text) next = step.ordinal + 1;
    if (step.missing) {
      const from = step.psn - step.missing;
      const psns = step.missing > 1 ? `PSNs ${wrapped(from)} to ${wrapped(step.psn - 1)}` : `PSN ${wrapped(from)}`;
      gaps.push({ side: step.side, requester: step.requester, from, to: step.psn });
      rungs.push(rung(`missing ${isOnlyUnseen ? "other" : "nak"} from${step.side}`, {}, "", "",
        arrow(html("b", {}, `${psns} ${isOnlyUnseen ? "not captured" : "missing"}`))));
    }
    const key = `${step.side} ${step.requester} ${step.psn}`;
    const fillsGap = ROLES[step.role] === "repeat" && !filledGaps.has(key) &&
      gaps.some((gap) => gap.side === step.side && gap.requester === step.requester && gap.from <= step.psn && step.psn < gap.to);
    if (fillsGap) filledGaps.add(key);
    const classes = `${ROLES[step.role] ?? "other"} from${step.side}${proofs.includes(step.frame) ? " proof" : ""}`;
    const time = report.by_frame ? "" : since === null ? duration(step.time, 4) : (since < 0 ? "" : "+") + duration(since);
    const title = report.described[step.frame]?.[1];
    rungs.push(rung(classes, { "data-frame": step.frame, title }, String(step.frame), time, arrow(...labelOf(step, fillsGap))));
  });
  return next && packets > next ? [...rungs, leftOut(packets - next)] : rungs;
}

function scrollToFrame(frame) {
  const row = byId("ladder").querySelector(`[data-frame="${frame}"]`), scroller = row?.parentElement;
  if (row) scroller.scrollTop = row.offsetTop - scroller.clientHeight / 3;
  return row;
}

function showLadder(connection, finding) {
  const steps = finding ? stepsAround(finding.frames, connection) : connection.trace?.steps ?? [];
  const bar = html("div", { class: "bar" }, html("h2", {}, finding ? "Packets around" : "First packets"),
    finding && badge(finding), finding && steps.length > 0 && faint("its frames are shaded"));
  if (!steps.length || (connection && !connection.trace)) {
    refill(byId("ladder"), bar, note("These packets were left out to keep the page small. ", ...(connection ? howToSee(connection) : [])));
    return;
  }
  byId("ladder").style.setProperty("--frame-width", `${Math.max(56, 20 + 8 * String(steps.at(-1).frame).length)}px`);
  const ends = connection
    ? connection.ends.map((end) => html("div", {}, end.address, html("br", {}), faint(qpText(end))))
    : [html("div", {}, steps[0].source), html("div", {}, "its neighbour")];
  refill(byId("ladder"), bar,
    html("div", { class: "rung heads" }, html("span", {}, "frame"), html("span", {}, report.by_frame ? "" : "time"),
      html("div", { class: "ends" }, ends)),
    html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Ladder diagram" },
      rungsOf(steps, finding, connection?.trace.packets)));
  if (finding) scrollToFrame(finding.frames[0]);
}
