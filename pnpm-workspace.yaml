packages:
  - packages/*
  - apps/*
  - scripts
  - test

catalog:
  "@gltf-transform/core": 4.5.1
  "@gltf-transform/extensions": 4.5.1
  "@mcap/core": 2.2.2
  "@mediapipe/tasks-vision": 1.2.3
  "@pixiv/three-vrm": 3.5.5
  esbuild: 0.28.2
  hono: 4.13.28
  mediabunny: 1.66.7
  msgpackr: 2.1.6
  osc-min: 2.1.2
  rxjs: 7.8.2
  three: 0.188.0
  uqr: 0.1.3
  ws: 8.23.4
  zod: 4.6.7

engineStrict: true
confirmModulesPurge: false
savePrefix: ""

ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
  - uiohook-napi

# The root package is the product and has no development dependencies, so its scripts find these by hoisting.
publicHoistPattern:
  - "@biomejs/biome"
  - "@types/*"
  - fast-check
  - tsx
  - typescript
  - vitest
