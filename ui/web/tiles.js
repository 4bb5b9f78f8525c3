// Paints the tiles that ui/tiles.py sends. All text goes through textContent, so it stays text.

const POSITIVE = [224, 82, 60];
const NEGATIVE = [63, 144, 218];
const views = new WeakMap();

function add(parent, tag, className, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function paint({ canvas, tile }, pixels, frame, ink) {
  const area = canvas.width * canvas.height;
  const start = tile.start + (tile.shape.length === 3 ? frame * area : 0);
  const image = new ImageData(canvas.width, canvas.height);
  for (let i = 0; i < area; i++) {
    const level = pixels[start + i];
    const colour = tile.signed ? (level > 127 ? POSITIVE : NEGATIVE) : ink;
    const cover = tile.signed ? 2 * Math.abs(level - 127) : level;
    const behind = tile.backdrop ? 0.6 * pixels[start + area + i] * (1 - cover / 400) : 0;
    for (let c = 0; c < 3; c++) {
      image.data[4 * i + c] = (colour[c] * cover + ink[c] * behind) / (cover + behind);
    }
    image.data[4 * i + 3] = cover + behind * (1 - cover / 255);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function addTile(grid, tile, size, pick) {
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
    cell.onclick = () => pick(tile.id);
  }
  const canvas = add(cell, "canvas", "");
  [canvas.height, canvas.width] = tile.shape.slice(-2);
  if (Math.max(canvas.height, canvas.width) > size) canvas.style.imageRendering = "auto";
  if (name && !clickable) Object.assign(canvas, { role: "img", ariaLabel: name });
  if (tile.caption) add(cell, "span", "caption", tile.caption);
  if (tile.note) add(cell, "span", "note", tile.note);
  return { canvas, tile };
}

function addPlayer(root, view, player, release) {
  const bar = add(root, "div", "player");
  const button = add(bar, "button", "play", "Play");
  const slider = add(bar, "input", "");
  const label = add(bar, "output", "");
  Object.assign(slider, { type: "range", max: player.labels.length - 1, ariaLabel: player.name });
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
  slider.onchange = () => release(view.frame);
  button.onclick = () => {
    if (view.timer) return pause(), release(view.frame);
    if (view.frame >= +slider.max) showFrame(0);
    button.textContent = "Pause";
    view.timer = setInterval(
      () => (view.frame < +slider.max ? showFrame(view.frame + 1) : (pause(), release(view.frame))),
      Math.min(400, 7000 / player.labels.length),
    );
  };
  pause();
  showFrame(player.frame);
}

// The mosaic as it lies on screen, four times larger, for a slide.
function save(root, name) {
  const scale = 4;
  const frame = root.getBoundingClientRect();
  const sheet = Object.assign(document.createElement("canvas"), { width: scale * frame.width, height: scale * frame.height });
  const pen = sheet.getContext("2d");
  pen.scale(scale, scale);
  pen.fillStyle = getComputedStyle(root).getPropertyValue("--st-background-color");
  pen.fillRect(0, 0, frame.width, frame.height);
  Object.assign(pen, { imageSmoothingEnabled: false, textBaseline: "top" });
  for (const part of root.querySelectorAll("canvas, .title, .caption, .note")) {
    const style = getComputedStyle(part);
    const { left, top, width, height } = part.getBoundingClientRect();
    const [x, y] = [left - frame.left, top - frame.top];
    if (part.tagName === "CANVAS") {
      const zoom = width / Math.max(part.width, part.height);
      const [w, h] = [zoom * part.width, zoom * part.height];
      pen.fillStyle = style.backgroundColor;
      pen.fillRect(x, y, width, height);
      pen.drawImage(part, x + (width - w) / 2, y + (height - h) / 2, w, h);
    } else {
      const centred = style.textAlign === "center";
      Object.assign(pen, { fillStyle: style.color, font: style.font, textAlign: centred ? "center" : "left" });
      part.textContent.split("\n").forEach((line, at) =>
        pen.fillText(line, x + (centred ? width / 2 : 0), y + 1.2 * at * parseFloat(style.fontSize), width));
    }
  }
  Object.assign(document.createElement("a"), { href: sheet.toDataURL(), download: `${name}.png` }).click();
}

function build(root, view, data, pixels, report) {
  const focused = root.getRootNode().activeElement?.dataset.id;
  const painted = [];
  root.replaceChildren();
  root.ariaLabel = data.alt;
  root.style.setProperty("--size", `${data.size}px`);
  view.frame = 0;
  view.repaint = () => {
    const ink = getComputedStyle(root).color.match(/[\d.]+/g).slice(0, 3).map(Number);
    painted.forEach((entry) => paint(entry, pixels, view.frame, ink));
  };
  if (data.player) addPlayer(root, view, data.player, report);
  for (const row of data.rows) {
    if (row.title) add(root, "div", "title", row.title);
    const grid = add(root, "div", data.columns ? "grid fixed" : "grid");
    grid.style.setProperty("--columns", data.columns);
    for (const tile of row.tiles) painted.push(addTile(grid, tile, data.size, data.clickable && report));
  }
  if (painted.length > 1) {
    const button = add(root, "button", "save", "Save image");
    button.onclick = () => save(root, data.alt);
  }
  if (focused) root.querySelector(`[data-id="${focused}"]`)?.focus({ preventScroll: true });
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!views.has(parentElement)) {
    const root = add(parentElement, "div", "tiles");
    root.role = "group";
    views.set(parentElement, { root });
  }
  const view = views.get(parentElement);
  // The server echoes a released slider. Rebuilding for that would take the thumb from the hand.
  const content = JSON.stringify({ ...data, player: data.player?.labels });
  const isNew = view.content !== content;
  view.content = content;
  (async () => {
    if (isNew) {
      const pixels = await inflate(data.pixels);
      if (view.content !== content) return;
      build(view.root, view, data, pixels, (value) => setTriggerValue("pick", value));
    }
    view.repaint?.();
  })();
  return () => clearInterval(view.timer);
}
