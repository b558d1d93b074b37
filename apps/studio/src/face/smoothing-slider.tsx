import type { VNode } from "preact";
import { Slider } from "../ui/slider.tsx";

const format = (value: number): string => (value === 0 ? "None" : `${value.toFixed(1)}×`);

export function SmoothingSlider(props: { value: number; onChange(value: number): unknown }): VNode {
  return <Slider label="Smoothing" max={4} step={0.1} initial={1} format={format} {...props} />;
}
