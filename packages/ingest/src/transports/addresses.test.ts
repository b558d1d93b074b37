import { lanAddresses } from "@mien/ingest";
import { expect, test } from "vitest";

const ipv4 = (address, mac = "3c:22:fb:01:02:03", internal = false) => [{ family: "IPv4", address, mac, internal }];

const ADAPTERS = {
  lo: ipv4("127.0.0.1", "00:00:00:00:00:00", true),
  docker0: ipv4("172.17.0.1"),
  "Ethernet 2": ipv4("192.168.56.1", "0a:00:27:00:00:05"),
  "vEthernet (WSL)": ipv4("172.20.0.1"),
  en5: ipv4("169.254.3.4"),
  eth0: ipv4("10.1.2.3"),
  "Wi-Fi": [...ipv4("192.168.1.9"), { family: "IPv6", address: "fe80::1", internal: false }],
};

test("real adapters come first, home networks before others, and virtual adapters last", () => {
  expect(lanAddresses("0.0.0.0", ADAPTERS).map(({ adapter, virtual }) => [adapter, virtual])).toEqual([
    ["Wi-Fi", false],
    ["eth0", false],
    ["en5", false],
    ["Ethernet 2", true],
    ["docker0", true],
    ["vEthernet (WSL)", true],
  ]);
});

test("a server that listens on one address offers only that one", () => {
  expect(lanAddresses("10.1.2.3", ADAPTERS).map(({ address }) => address)).toEqual(["10.1.2.3"]);
  expect(lanAddresses("127.0.0.1", ADAPTERS)).toEqual([]);
});
