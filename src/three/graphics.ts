type Graphics = 'none' | 'software' | 'hardware';

let found: Graphics | undefined;

function probe(): Graphics {
  const context = document.createElement('canvas').getContext('webgl2');
  if (!context) return 'none';
  const names = context.getExtension('WEBGL_debug_renderer_info');
  const name = String(context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
  context.getExtension('WEBGL_lose_context')?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name) ? 'software' : 'hardware';
}

/** What draws WebGL here. */
export function graphics(): Graphics {
  found ??= probe();
  return found;
}
