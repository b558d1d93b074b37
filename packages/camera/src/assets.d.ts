declare module "@mediapipe/tasks-vision/*?url" {
  const url: string;
  export default url;
}
