// sandbox.js: connects a JavaScript game to Collision Sandbox. It reads three.js's objects, and does not need three.js.
// Load it with a <script> tag, `import "./sandbox.js"` or `require`. Each of them defines the global `Sandbox`.
//
// Record a trace, for `sandbox check trace.jsonl`:
//     const trace = new Sandbox.Trace({ wall: wallBox });      // what stands still
//     trace.frame({ player: playerSphere }, { expect: [["player", "wall", hit]] });
//     Sandbox.download("trace.jsonl", trace.text());           // in a browser
// In node, write each line as it comes: new Sandbox.Trace(still, (line) => fs.appendFileSync("trace.jsonl", line)).
//
// Record clicks, for `sandbox pick click.json`:
//     const text = Sandbox.click(camera, [canvas.clientWidth, canvas.clientHeight], [event.offsetX, event.offsetY], raycaster.ray);
//     Sandbox.download("click.json", text);
//
// Answer `sandbox verify --run "node check.js" circle rect`:
//     Sandbox.serve((x, y, radius, left, top, width, height) => hits(x, y, radius, left, top, width, height));
// For a distance, a time or a push-out, return null for a miss. With `ray circle`:
//     Sandbox.serve((x, y, dx, dy, cx, cy, radius) => { const t = cast(x, y, dx, dy, cx, cy, radius); return t < 0 ? null : t; });
(() => {
  "use strict";
  const MAX_CLICKS = 1000; // of one pick case; the next begins another
  let lastCamera, samples;

  // Vectors, quaternions, matrices and typed arrays become lists.
  function plain(value) {
    if (value === null || typeof value !== "object") return value;
    if (value.elements) return Array.from(value.elements);
    if (value.length !== undefined && typeof value.length !== "function") return Array.from(value, plain);
    return [value.x, value.y, value.z, value.w].filter((part) => part !== undefined);
  }

  function fieldsOf(name, shape) {
    const { x, y, width, height, min, max, center, radius, start, end, origin, direction } = shape;
    if (typeof shape.type === "string" && shape.type === shape.type.toLowerCase()) return shape; // as in a scene file
    if (min && max && plain(min).length === 2) {
      const [[left, top], [right, bottom]] = [plain(min), plain(max)];
      return { type: "rect", x: left, y: top, width: right - left, height: bottom - top };
    }
    if (min && max) return { type: "box", min, max };
    if (start && end) return { type: "capsule", start, end, radius: radius ?? 0 };
    if (center && radius !== undefined) return { type: plain(center).length === 2 ? "circle" : "sphere", center, radius };
    if (origin && direction) return { type: "ray", origin, direction };
    if (shape.normal && shape.constant !== undefined) return { type: "plane", normal: shape.normal, d: shape.constant };
    if (x !== undefined && radius !== undefined) return { type: "circle", center: [x, y], radius };
    if (x !== undefined && width !== undefined) return { type: "rect", x, y, width, height };
    throw new TypeError(`${name} is no shape. For a three.js object, pass new THREE.Box3().setFromObject(object)`);
  }

  // `shapes` holds a shape by each name, which follows it from frame to frame. A null is absent.
  function items(shapes) {
    return Object.entries(shapes)
      .filter(([, shape]) => shape)
      .map(([name, shape]) => {
        const fields = Object.entries(fieldsOf(name, shape)).map(([key, value]) => [key, plain(value)]);
        return { ...Object.fromEntries(fields), name };
      });
  }

  class Trace {
    constructor(still = {}, write = undefined) {
      this.lines = [];
      this.write = write ?? ((line) => this.lines.push(line));
      this.write(JSON.stringify({ format: "collision-sandbox-trace", version: 1, shapes: items(still) }) + "\n");
    }

    // expect: what your own code answered. teleported: the names of what jumped on purpose. values: numbers to plot.
    frame(shapes, { expect = [], teleported = [], values = {}, time = undefined } = {}) {
      expect = expect.map(([a, b, hit]) => ({ a, b, hit: Boolean(hit) }));
      this.write(JSON.stringify({ time, shapes: items(shapes), expect, teleported, values }) + "\n");
    }

    text() {
      return this.lines.join("");
    }
  }

  // Returns a pick case of the raw mouse position and your ray, with the earlier clicks if the camera has not changed.
  // `camera` is three.js's, or { view, projection }. `more` holds other fields of a pick case, such as `viewport`.
  function click(camera, size, mouse, ray, more = {}) {
    const view = plain(camera.view?.length || camera.view?.elements ? camera.view : camera.matrixWorldInverse);
    const projection = plain(camera.projection ?? camera.projectionMatrix);
    const depths = camera.coordinateSystem === 2001 ? [0, 1] : [-1, 1]; // three.js's WebGPUCoordinateSystem
    const head = { view, projection, window: plain(size), depth_range: depths, ...more };
    if (JSON.stringify(head) !== lastCamera || samples.length === MAX_CLICKS) samples = [];
    lastCamera = JSON.stringify(head);
    samples.push({ click: plain(mouse), ray: { origin: plain(ray.origin), direction: plain(ray.direction) } });
    return JSON.stringify({ ...head, samples }) + "\n";
  }

  function download(name, text) {
    const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([text])) });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  // In node. `answer` gets the fields of a, the motion if any, and the fields of b, as its arguments.
  // It returns a boolean, a number, a vector or null.
  function serve(answer) {
    let rest = "";
    process.stdin.setEncoding("utf8").on("data", (chunk) => {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop();
      for (const line of lines) {
        const result = answer(...line.split(" ").map(Number));
        process.stdout.write([plain(result) ?? "none"].flat().join(" ") + "\n");
      }
    });
  }

  globalThis.Sandbox = { Trace, click, download, serve };
  if (typeof module === "object") module.exports = globalThis.Sandbox;
})();
