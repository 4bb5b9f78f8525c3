// Paints the tiles that ui/tiles.py sends. All text goes through textContent, so it stays text.

const POSITIVE = [224, 82, 60];
const NEGATIVE = [63, 144, 218];
const views = new WeakMap();

let chartClicked = -Infinity;
document.addEventListener("pointerdown", (event) => {
  chartClicked = event.target.closest?.(".js-plotly-plot") ? performance.now() : -Infinity;
}, true);

function add(parent, tag, className, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// A browser composes each canvas as a layer of its own, which is slow for a hundred of them.
// So all tiles are painted on one unseen sheet, and each shows its patch of that.
function layOut(tiles) {
  const across = Math.max(...tiles.map((tile) => tile.shape.at(-1) + 2), 600);
  const sheet = { width: 1, height: 1 };
  let [x, y] = [1, 1];
  for (const tile of tiles) {
    const [height, width] = tile.shape.slice(-2);
    if (x + width >= across) [x, y] = [1, sheet.height];
    tile.patch = { x, y, width, height };
    x += width + 1;
    sheet.width = Math.max(sheet.width, x);
    sheet.height = Math.max(sheet.height, y + height + 1);
  }
  return Object.assign(document.createElement("canvas"), sheet);
}

function paint(image, tile, pixels, frame, ink) {
  const { x, y, width, height } = tile.patch;
  const area = width * height;
  const start = tile.start + (tile.shape.length === 3 ? frame * area : 0);
  const values = image.data;
  for (let i = 0; i < area; i++) {
    const level = pixels[start + i];
    const colour = tile.signed ? (level > 127 ? POSITIVE : NEGATIVE) : ink;
    const cover = tile.signed ? 2 * Math.abs(level - 127) : level;
    const behind = tile.backdrop ? 0.6 * pixels[start + area + i] * (1 - cover / 400) : 0;
    const at = 4 * ((y + Math.floor(i / width)) * image.width + x + (i % width));
    for (let c = 0; c < 3; c++) {
      values[at + c] = behind ? (colour[c] * cover + ink[c] * behind) / (cover + behind) : colour[c];
    }
    values[at + 3] = cover + behind * (1 - cover / 255);
  }
}

function addTile(grid, tile, sheet, size, pick) {
  const clickable = pick && tile.id !== null;
  const cell = add(grid, clickable ? "button" : "div", "tile");
  const name = tile.alt || [tile.caption, tile.note].filter(Boolean).join(", ");
  cell.title = name;
  cell.classList.toggle("marked", tile.marked);
  cell.classList.toggle("wrong", tile.wrong);
  if (tile.colour) cell.style.setProperty("--class-colour", tile.colour);
  if (clickable) {
    cell.setAttribute("aria-label", name);
    cell.dataset.id = tile.id;
    cell.onclick = (event) => pick(tile.id, event);
  }
  const frame = add(cell, "div", "frame");
  const { x, y, width, height } = tile.patch;
  const side = Math.max(width, height);
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  const picture = Object.assign(add(frame, "div", "picture"), { patch: tile.patch });
  Object.assign(picture.style, {
    inset: `${percent(side - height, 2 * side)} ${percent(side - width, 2 * side)}`,
    backgroundSize: `${percent(sheet.width, width)} ${percent(sheet.height, height)}`,
    backgroundPosition: `${percent(x, sheet.width - width)} ${percent(y, sheet.height - height)}`,
    imageRendering: side > size ? "auto" : "",
  });
  if (name && !clickable) Object.assign(frame, { role: "img", ariaLabel: name });
  if (tile.caption) add(cell, "span", "caption", tile.caption);
  if (tile.note) add(cell, "span", "note", tile.note);
}

function addPlayer(root, view, player, release) {
  const bar = add(root, "div", "player");
  const button = add(bar, "button", "play", "Play");
  const slider = add(bar, "input", "");
  const label = add(bar, "output", "");
  Object.assign(slider, { type: "range", max: player.labels.length - 1, ariaLabel: player.name });
  const report = () => release((view.agreed = view.frame));
  const showFrame = (frame) => {
    slider.value = view.frame = frame;
    label.textContent = slider.ariaValueText = player.labels[frame];
    view.repaint();
  };
  const pause = () => {
    clearInterval(view.timer);
    view.timer = null;
    button.textContent = "Play";
  };
  slider.oninput = () => (pause(), showFrame(slider.valueAsNumber));
  slider.onchange = () => report();
  button.onclick = () => {
    if (view.timer) return pause(), report();
    if (view.frame >= +slider.max) showFrame(0);
    button.textContent = "Pause";
    view.timer = setInterval(
      () => (view.frame < +slider.max ? showFrame(view.frame + 1) : (pause(), report())),
      Math.min(400, 7000 / player.labels.length),
    );
  };
  view.jumpTo = (frame) => (pause(), showFrame((view.agreed = frame)));
  view.jumpTo(player.frame);
}

// The mosaic as it lies on screen, four times larger, for a slide.
function save(root, sheet, name) {
  const scale = 4;
  const inner = root.getBoundingClientRect();
  const frame = new DOMRect(inner.x - 8, inner.y - 8, inner.width + 16, inner.height + 16);
  const slide = Object.assign(document.createElement("canvas"), { width: scale * frame.width, height: scale * frame.height });
  const pen = slide.getContext("2d");
  pen.scale(scale, scale);
  pen.fillStyle = getComputedStyle(root).getPropertyValue("--st-background-color");
  pen.fillRect(0, 0, frame.width, frame.height);
  Object.assign(pen, { imageSmoothingEnabled: false, textBaseline: "top" });
  for (const part of root.querySelectorAll(".frame, .picture, .title, .caption, .note, output")) {
    const style = getComputedStyle(part);
    const { left, top, width, height } = part.getBoundingClientRect();
    const [x, y] = [left - frame.left, top - frame.top];
    if (part.patch) {
      pen.drawImage(sheet, ...Object.values(part.patch), x, y, width, height);
    } else if (part.matches(".frame")) {
      pen.fillStyle = style.backgroundColor;
      pen.fillRect(x, y, width, height);
    } else {
      const indent = part.matches("output") ? x - 8 : 0; // The slider is left out.
      const centred = style.textAlign === "center";
      Object.assign(pen, { fillStyle: style.color, font: style.font, textAlign: centred ? "center" : "left" });
      part.textContent.split("\n").forEach((line, at) =>
        pen.fillText(line, x + (centred ? width / 2 : -indent), y + 1.2 * at * parseFloat(style.fontSize), width));
    }
  }
  Object.assign(document.createElement("a"), { href: slide.toDataURL(), download: `${name}.png` }).click();
}

function bringIntoSight(part) {
  const { top, bottom } = part.getBoundingClientRect();
  if (top > innerHeight - 80 || bottom < 80) {
    part.style.scrollMarginTop = "12rem";
    part.scrollIntoView({ behavior: "smooth" });
  }
}

// The part may exist only once the server has answered.
function reveal(key, tries = 30) {
  const part = document.querySelector(`.st-key-${key}`);
  if (part) setTimeout(() => bringIntoSight(part), 300);
  else if (tries) setTimeout(() => reveal(key, tries - 1), 100);
}

function build(root, view, data, pixels, report) {
  const focused = root.getRootNode().activeElement?.dataset.id;
  const tiles = data.rows.flatMap((row) => row.tiles);
  const sheet = layOut(tiles);
  const pen = sheet.getContext("2d", { willReadFrequently: true });
  const pick = (id, event) => {
    report(id);
    if (data.reveals && event.detail) reveal(data.reveals); // A keyboard stays where its focus is.
  };
  let shown = null;
  view.frame = data.player?.frame ?? 0;
  view.repaint = () => {
    const colour = getComputedStyle(root).color;
    if (shown === (shown = `${view.frame} ${colour}`)) return;
    const ink = colour.match(/[\d.]+/g).slice(0, 3).map(Number);
    const image = new ImageData(sheet.width, sheet.height);
    for (const tile of tiles) paint(image, tile, pixels, view.frame, ink);
    pen.putImageData(image, 0, 0);
    view.rule.textContent = `.picture { background-image: url(${sheet.toDataURL()}); }`;
  };
  view.repaint();
  root.replaceChildren();
  root.ariaLabel = data.alt;
  root.style.setProperty("--size", `${data.size}px`);
  if (data.player) addPlayer(root, view, data.player, report);
  for (const row of data.rows) {
    if (row.title) add(root, "div", "title", row.title);
    const grid = add(root, "div", data.columns ? "grid fixed" : "grid");
    grid.style.setProperty("--columns", data.columns);
    grid.classList.toggle("roomy", data.columns > 8 && (data.size > 90 || Boolean(row.tiles[6]?.note)));
    for (const tile of row.tiles) addTile(grid, tile, sheet, data.size, data.clickable && pick);
  }
  if (tiles.length > 1) {
    const button = add(root, "button", "save", "Save image");
    button.onclick = () => save(root, sheet, data.alt);
  }
  if (data.answersChart && performance.now() - chartClicked < 5000) bringIntoSight(root);
  if (focused) root.querySelector(`[data-id="${focused}"]`)?.focus({ preventScroll: true });
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!views.has(parentElement)) {
    const root = add(parentElement, "div", "tiles");
    root.role = "group";
    views.set(parentElement, { root, rule: add(parentElement, "style", "") });
  }
  const view = views.get(parentElement);
  // The server echoes a released slider. Rebuilding for that would take the thumb from the hand.
  const content = JSON.stringify({ ...data, player: data.player?.labels });
  const isNew = view.content !== content;
  const moved = data.player?.frame !== view.linked;
  Object.assign(view, { content, linked: data.player?.frame });
  (async () => {
    if (isNew) {
      const pixels = await inflate(data.pixels);
      if (view.content !== content) return;
      build(view.root, view, structuredClone(data), pixels, (value) => setTriggerValue("pick", value));
    }
    // The link changed by other means, such as the Back button.
    if (!isNew && moved && data.player.frame !== view.agreed) view.jumpTo?.(data.player.frame);
    view.repaint?.();
  })();
  return () => clearInterval(view.timer);
}
