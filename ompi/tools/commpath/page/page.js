// @ts-check
// Draws what page_data.c worked out. Text from the report is only ever set as text, never as markup.
"use strict";

/**
 * @typedef {{name: string, type: string, network: string, link: ?string, mpi: boolean, oob: boolean}} Device
 * @typedef {{name: string, role: string, state: string, sent: string, weight: ?number, share: ?number}} Lane
 * @typedef {{title: string, way: string, remote: boolean, from: number[], to: number[], lanes: Lane[]}} Section
 * @type {{text: string, hosts: string[], sections: Section[], lane_names: string[], totals: number[][],
 *   findings: {id: string, severity: string, message: string, fix: string}[],
 *   blocks: {hosts: string, ranks: string, devices: Device[]}[]}}
 */
const data = JSON.parse(byId("data").textContent);
const hostCount = data.hosts.length;
const area = (/** @type {Section} */ s) => (s.remote ? s.from.length * s.to.length : 0);
const widestFirst = [...data.sections].sort((a, b) => area(b) - area(a));
const ways = [...new Set(widestFirst.map((section) => section.way))];
const MOST_BLOCKS = 24;
const MOST_SECTIONS = 48;
const COLOURS = ["#9ecae9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#b0b0b0"];

/** @param {string} id @returns {any} */
function byId(id) {
  return document.getElementById(id);
}

/** @param {Element} parent @param {string} tag @param {string} [text] @param {Object} [attributes] @returns {any} */
function add(parent, tag, text = "", attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return parent.appendChild(element);
}

/** @param {string} text @param {number} most */
function clip(text, most) {
  return text.length > most ? text.slice(0, most - 1) + "…" : text;
}

/** @param {number} bytes */
function size(bytes) {
  const power = Math.max(0, Math.min(6, Math.floor(Math.log2(bytes) / 10)));
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${" KMGTPE"[power]}iB`;
}

function showFindings() {
  for (const finding of data.findings) {
    const box = add(byId("findings"), "div", "", { class: "finding " + finding.severity });
    add(box, "b", `${finding.severity} [${finding.id}] `);
    add(box, "span", finding.message);
    if (finding.fix) add(box, "code", finding.fix, { title: "The fix" });
  }
  if (data.findings.length === 0) add(byId("findings"), "p", "Nothing is wrong.");
}

/** @param {string} text @param {number} x @param {number} y @param {number} most @param {string} [style] */
function label(text, x, y, most, style = "") {
  add(add(byId("diagram"), "text", clip(text, most), { x, y, class: style }), "title", text);
}

/**
 * Draws each network at the mean height of its devices, and joins them to it.
 * @param {Map<string, number[]>} networks @param {string} plane @param {number} edge @param {number} x
 */
function drawNetworks(networks, plane, edge, x) {
  const near = x > edge ? x : x + 170;
  let y = 12;
  for (const [name, heights] of networks) {
    y = Math.max(y + 36, heights.reduce((a, b) => a + b) / heights.length);
    const middle = (edge + near) / 2;
    for (const from of heights) {
      add(byId("diagram"), "path", "", { class: plane, d: `M${edge} ${from}C${middle} ${from} ${middle} ${y} ${near} ${y}` });
    }
    add(byId("diagram"), "rect", "", { x, y: y - 14, width: 170, height: 28, rx: 14, class: plane });
    label(name, x + 14, y + 4, 21);
  }
  return y + 20;
}

function drawDiagram() {
  const planes = { mpi: new Map(), oob: new Map() };
  let y = 28;
  for (const block of data.blocks.slice(0, MOST_BLOCKS)) {
    add(byId("diagram"), "rect", "", { x: 270, y, width: 420, height: 32 + 22 * block.devices.length, rx: 6 });
    label(block.hosts, 282, y + 19, 28, "strong");
    label(block.ranks, 520, y + 19, 23, "faint");
    y += 17;
    for (const device of block.devices) {
      y += 22;
      const words = [device.name, device.type, device.link, device.mpi || device.oob ? "" : "not used"];
      label(words.filter(Boolean).join(" · "), 282, y + 4, 58);
      for (const [plane, networks] of Object.entries(planes).filter(([name]) => device[name])) {
        const name = device.network || device.name;
        planes[plane].set(name, [...(networks.get(name) ?? []), y]);
      }
    }
    y += 27;
  }
  if (data.blocks.length > MOST_BLOCKS) label(`and ${data.blocks.length - MOST_BLOCKS} more kinds of host`, 282, (y += 16) - 6, 58);
  label(planes.oob.size ? "Out-of-band (dashed)" : "No out-of-band in sight", 8, 16, 30, "faint");
  label("MPI (solid)", 796, 16, 30, "faint");
  y = Math.max(y, drawNetworks(planes.oob, "oob", 270, 2), drawNetworks(planes.mpi, "mpi", 690, 788));
  byId("diagram").setAttribute("viewBox", `0 0 960 ${y}`);
}

/** @param {Element} row @param {?number} fraction @param {string} style */
function addBar(row, fraction, style) {
  const cell = add(row, "td");
  if (fraction !== null) add(cell, "span", "", { class: "bar " + style, style: `width:${fraction * 7}rem` });
  cell.append(fraction === null ? "–" : Math.round(fraction * 100) + "%");
}

/** @param {Element} parent @param {string[]} titles */
function addTable(parent, titles) {
  const table = add(parent, "table");
  const head = add(table, "tr");
  titles.forEach((title) => add(head, "th", title));
  return table;
}

/** @param {Section} section */
function showSection(section) {
  add(byId("sections"), "h3", section.title);
  const table = addTable(byId("sections"), ["Path", "Weight", "Measured share", "Sent"]);
  for (const lane of section.lanes) {
    const row = add(table, "tr");
    add(row, "td", lane.role ? `${lane.name} (${lane.role})` : lane.name);
    addBar(row, lane.weight, "weight");
    addBar(row, lane.share, "share");
    add(row, "td", lane.sent || lane.state);
  }
}

/** @param {number} from @param {number} to */
function showPair(from, to) {
  const pair = byId("pair");
  byId("from").selectedIndex = from;
  byId("to").selectedIndex = to;
  pair.replaceChildren();
  for (const [a, b] of from === to ? [[from, to]] : [[from, to], [to, from]]) {
    const sections = data.sections.filter((s) => s.remote === (a !== b) && s.from.includes(a) && s.to.includes(b));
    const totals = data.totals.filter((total) => total[0] === a && total[1] === b);
    add(pair, "h3", `${data.hosts[a]} → ${data.hosts[b]}`);
    add(pair, "div", [...new Set(sections.map((section) => section.way))].join("; or ") || "No path is known.");
    const table = totals.length ? addTable(pair, ["Path", "Sent"]) : add(pair, "div", "Nothing was counted.");
    for (const [, , lane, bytes] of totals) {
      const row = add(table, "tr");
      add(row, "td", data.lane_names[lane]);
      add(row, "td", size(bytes));
    }
  }
}

/** A tile with a colour and a hatching of its own. @param {number} way */
function tile(way) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = COLOURS[way % COLOURS.length];
  pen.fillRect(0, 0, 8, 8);
  pen.fillStyle = "#0006";
  for (let i = 0; i < 8 && way % 6 > 0; i++) {
    const [x, y] = [[i, i], [i, 7 - i], [i, 3], [3, i], [i % 2, i >> 1]][(way % 6) - 1];
    pen.fillRect(x, y, 1, 1);
  }
  return pen.createPattern(canvas, "repeat");
}

/** @param {string | CanvasPattern} fill @param {string} text */
function addKey(fill, text) {
  const item = add(byId("legend"), "li");
  const pen = add(item, "canvas", "", { width: 24, height: 16 }).getContext("2d");
  pen.fillStyle = fill;
  pen.fillRect(0, 0, 24, 16);
  item.append(text);
}

const MARGIN = 90;
const cell = Math.min(56, 440 / hostCount);

/** Neighbouring hosts as [first, count]. @param {number[]} hosts */
function runs(hosts) {
  const found = [];
  hosts.forEach((host, i) => (host === hosts[i - 1] + 1 ? found[found.length - 1][1]++ : found.push([host, 1])));
  return found;
}

/**
 * Never thinner than two pixels, so that one odd host among thousands shows.
 * @param {CanvasRenderingContext2D} pen @param {number[]} rows @param {number[]} columns
 */
function paint(pen, rows, columns) {
  pen.fillRect(MARGIN + columns[0] * cell, MARGIN + rows[0] * cell, Math.max(columns[1] * cell, 2), Math.max(rows[1] * cell, 2));
}

/** @param {CanvasRenderingContext2D} pen */
function paintWays(pen) {
  for (const section of widestFirst.filter((s) => s.remote)) {
    pen.fillStyle = tile(ways.indexOf(section.way));
    runs(section.from).forEach((rows) => runs(section.to).forEach((columns) => paint(pen, rows, columns)));
  }
  data.hosts.forEach((_, host) => pen.clearRect(MARGIN + host * cell, MARGIN + host * cell, cell, cell));
  for (const section of widestFirst.filter((s) => !s.remote)) {
    pen.fillStyle = tile(ways.indexOf(section.way));
    section.from.forEach((host) => paint(pen, [host, 1], [host, 1]));
  }
  ways.forEach((way, i) => addKey(tile(i), way));
}

/** @param {CanvasRenderingContext2D} pen */
function paintBytes(pen) {
  // Hosts share a pixel in a large job, which then shows their largest pair.
  const side = Math.min(hostCount, 220);
  const sums = new Map();
  const peaks = new Float64Array(side * side);
  for (const [from, to, , bytes] of data.totals) {
    const sum = (sums.get(from * hostCount + to) ?? 0) + bytes;
    const at = Math.floor((from * side) / hostCount) * side + Math.floor((to * side) / hostCount);
    sums.set(from * hostCount + to, sum);
    peaks[at] = Math.max(peaks[at], sum);
  }
  const most = peaks.reduce((a, b) => Math.max(a, b));
  const shade = (/** @type {number} */ bytes) => `hsl(208 70% ${88 - 58 * Math.sqrt(bytes / most)}%)`;
  const step = hostCount / side;
  peaks.forEach((bytes, at) => {
    pen.fillStyle = shade(bytes);
    if (bytes > 0) paint(pen, [Math.floor(at / side) * step, step], [(at % side) * step, step]);
  });
  if (most === 0) add(byId("legend"), "li", "Nothing was counted.");
  else [1, 4, 64].forEach((part) => addKey(shade(most / part), size(Math.round(most / part))));
}

/** @param {CanvasRenderingContext2D} pen */
function drawAxes(pen) {
  const style = getComputedStyle(document.body);
  const end = MARGIN + hostCount * cell;
  pen.fillStyle = style.color;
  pen.strokeStyle = style.getPropertyValue("--rule");
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.fillText("from ↓  to →", 4, MARGIN - 14);
  for (let host = 0; host < hostCount; host += Math.ceil(16 / cell)) {
    const name = clip(data.hosts[host], 12);
    const middle = MARGIN + (host + 0.5) * cell;
    pen.fillText(name, MARGIN - 6 - pen.measureText(name).width, middle);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(name, 6 - MARGIN, middle);
    pen.restore();
    if (cell >= 16) {
      pen.strokeRect(MARGIN, middle - cell / 2, end - MARGIN, cell);
      pen.strokeRect(middle - cell / 2, MARGIN, cell, end - MARGIN);
    }
  }
  pen.strokeRect(MARGIN, MARGIN, end - MARGIN, end - MARGIN);
}

const mapSide = Math.ceil(MARGIN + hostCount * cell + 4);

function drawMap() {
  const map = byId("map");
  map.width = map.height = mapSide * devicePixelRatio;
  map.style.width = mapSide + "px";
  const pen = map.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  byId("legend").replaceChildren();
  (byId("by-bytes").checked ? paintBytes : paintWays)(pen);
  drawAxes(pen);
}

/** @param {MouseEvent} event */
function clickMap(event) {
  const box = byId("map").getBoundingClientRect();
  const [to, from] = [event.clientX - box.left, event.clientY - box.top].map((offset) =>
    Math.floor(((offset * mapSide) / box.width - MARGIN) / cell));
  if (Math.min(from, to) >= 0 && Math.max(from, to) < hostCount) showPair(from, to);
}

const [title, ...summary] = data.text.split("\n\n")[0].split(/(?<=\))\n/);
document.title = byId("title").textContent = title;
byId("verdict").textContent = summary.join(" ");
byId("text").textContent = data.text;
showFindings();
drawDiagram();
data.sections.slice(0, MOST_SECTIONS).forEach(showSection);
for (const id of ["from", "to"]) {
  data.hosts.forEach((host) => add(byId(id), "option", host));
  byId(id).onchange = () => showPair(byId("from").selectedIndex, byId("to").selectedIndex);
}
byId("by-way").onchange = byId("by-bytes").onchange = matchMedia("(prefers-color-scheme: dark)").onchange = drawMap;
byId("map").onclick = clickMap;
drawMap();
showPair(0, Math.min(1, hostCount - 1));
