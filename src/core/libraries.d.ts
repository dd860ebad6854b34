// Its own declarations describe a default export that its CommonJS file does not have.
declare module 'isutf8' {
  export default function isUtf8(bytes: Uint8Array): boolean;
}
