import { type IUniform, ShaderMaterial, type ShaderMaterialParameters, UniformsLib, UniformsUtils } from 'three';
import type { SharedUniforms } from '../uniforms.js';

/** A material that sees the landscape's shared uniforms and the scene's lights. */
export function litMaterial(
  shared: SharedUniforms,
  own: Record<string, IUniform>,
  parameters: ShaderMaterialParameters,
): ShaderMaterial {
  const uniforms = { ...UniformsUtils.clone(UniformsLib.lights), ...shared, ...own };
  return new ShaderMaterial({ ...parameters, uniforms, lights: true });
}
