export const VIEWER_POLICY: string =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'";

/** It holds nothing of the user's; the script fills it in, as text. */
export const VIEWER_PAGE: string = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Grow house</title>
<link rel="icon" href="data:,">
<style>
  * { box-sizing: border-box; }
  body { display: grid; grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr); height: 100dvh; margin: 0; color-scheme: dark;
    font: 15px system-ui, sans-serif; color: #e9ebed; background: #161a1f; accent-color: #8bd17c; }
  header, footer { display: flex; flex-wrap: wrap; gap: 8px 14px; align-items: center; padding: 10px 16px; background: #0f1215; }
  h1 { margin: 0; font-size: 17px; }
  select, button { min-height: 34px; padding: 0 12px; border: 1px solid #41464d; border-radius: 6px; font: inherit; color: inherit; background: #212428; }
  main { display: grid; grid-template: minmax(0, 1fr) / minmax(0, 2fr) minmax(0, 3fr); gap: 16px; padding: 16px; }
  canvas { width: 100%; height: 100%; object-fit: contain; }
  #land { cursor: grab; touch-action: none; }
  #simulated { padding: 3px 9px; border-radius: 6px; font-weight: 600; color: #241a02; background: #f0c05a; }
  #status { margin-left: auto; }
  #status, #when { color: #b3b9c0; font-variant-numeric: tabular-nums; }
  #time { flex: 1 1 160px; }
  #play { width: 76px; }
  @media (orientation: portrait) { main { grid-template: minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr); } }
</style>
<header>
  <h1>Grow house</h1>
  <span id="simulated" hidden>Simulated</span>
  <select id="plot" aria-label="Plot"></select>
  <select id="colouring" aria-label="Colours">
    <option value="bands">Land and water</option>
    <option value="own">The culture’s colours</option>
    <option value="classes">Colour classes</option>
  </select>
  <span id="status" role="status">Connecting…</span>
</header>
<main>
  <canvas id="scan" role="img" aria-label="The scan"></canvas>
  <canvas id="land" role="img" aria-label="Its ground. Drag or use the arrow keys to turn it." tabindex="0"></canvas>
</main>
<footer>
  <button id="play" type="button">Play</button>
  <input id="time" type="range" aria-label="Time" min="0" max="0" step="any">
  <output id="when"></output>
</footer>
<script type="module" src="viewer.js"></script>
</html>
`;
