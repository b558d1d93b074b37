import { expect, test } from "vitest";
import { hardwareAddressIn } from "./hardware-address.ts";

const TABLES = {
  Linux: `IP address       HW type     Flags       HW address            Mask     Device
192.168.1.200    0x1         0x2         aa:aa:aa:aa:aa:aa     *        wlan0
192.168.1.20     0x1         0x2         06:1b:00:c4:5e:0f     *        wlan0
192.168.1.21     0x1         0x0         00:00:00:00:00:00     *        wlan0`,
  macOS: `? (192.168.1.200) at aa:aa:aa:aa:aa:aa on en0 ifscope [ethernet]
? (192.168.1.20) at 6:1b:0:c4:5e:f on en0 ifscope [ethernet]
? (192.168.1.21) at (incomplete) on en0 ifscope [ethernet]`,
  Windows: `\r\nInterface: 192.168.1.21 --- 0x7\r
  Internet Address      Physical Address      Type\r
  192.168.1.200         aa-aa-aa-aa-aa-aa     dynamic   \r
  192.168.1.20          06-1B-00-C4-5E-0F     dynamic   \r\n`,
};

test.each(Object.entries(TABLES))("a device is found in the ARP table of %s by its whole address", (_, table) => {
  const found = ["192.168.1.20", "192.168.1.21", "192.168.1.2"].map((address) => hardwareAddressIn(table, address));
  expect(found).toEqual(["06:1b:00:c4:5e:0f", null, null]);
});
