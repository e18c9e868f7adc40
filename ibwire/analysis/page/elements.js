// Making elements, and numbers as text. Strings only ever become text nodes, never markup.

const PSN_MODULUS = 2 ** 24;
const ROLES = ["new", "response", "ack", "repeat", "nak", "damaged", "other"]; // By enum ibw_role.
const LAZY_ROWS = 60;
const byId = (id) => document.getElementById(id);
let report;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const faint = (text) => html("span", { class: "faint" }, text);
const note = (...text) => html("p", { class: "note" }, ...text);
const refill = (element, ...children) => {
  element.replaceChildren();
  return filled(element, {}, children);
};

// Adds rows to `parent` only as `scroller` nears its end.
function lazily(scroller, parent, items, rowOf) {
  let done = 0;
  const more = () => parent.append(...items.slice(done, (done += LAZY_ROWS)).map(rowOf));
  scroller.onscroll = () => {
    if (done < items.length && scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) more();
  };
  parent.replaceChildren();
  scroller.scrollTop = 0;
  more();
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const grouped = new Intl.NumberFormat("en-GB").format;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const wrapped = (psn) => ((psn % PSN_MODULUS) + PSN_MODULUS) % PSN_MODULUS;

function scaled(value, units, digits = 3) {
  if (!value) return "0";
  const rounded = Number(value.toPrecision(digits));
  const power = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(Math.abs(rounded)) / 3)));
  return `${Number((rounded / 1000 ** power).toPrecision(digits))} ${units[power]}`;
}
const TIME_UNITS = ["ns", "µs", "ms", "s"];
const duration = (ns, digits) => scaled(ns, TIME_UNITS, digits);
const size = (bytes) => scaled(bytes, ["B", "kB", "MB", "GB", "TB"]);
const rate = (gbps) => scaled(gbps * 1e9, ["b/s", "kb/s", "Mb/s", "Gb/s", "Tb/s"]);

const qpText = (end) => (end.qp === null ? "" : `QP 0x${end.qp.toString(16)}`);
const endText = (end) => `${end.address} ${qpText(end)}`.trim();
const nameOf = (connection) => connection.ends.map(endText).join(" ↔ ");
const toneOf = (kind) => (report.mild.includes(kind) ? "mild" : "alarm");
const kindText = (finding) => finding.kind + (finding.certain ? "" : "?");
const badge = (finding) =>
  html("span", { class: `badge ${toneOf(finding.kind)}${finding.certain ? "" : " hedged"}` }, kindText(finding));

function howToSee(connection) {
  const goesTo = (address) => address.startsWith("lid ") ? `lrh.dlid == ${address.slice(4)}`
    : address.includes(":") ? `(ip.dst == ${address} or grh.dgid == ${address})` : `ip.dst == ${address}`;
  const ways = connection.ends.map((end) => `(${goesTo(end.address)} and bth.dest_qp == 0x${(end.qp ?? 1).toString(16)})`);
  return ["For a page that has them, add ", html("code", {}, `--where '${ways.join(" or ")}'`), "."];
}
