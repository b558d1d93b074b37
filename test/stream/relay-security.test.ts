import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nkeys } from "@nats-io/transport-node";
import { expect, test } from "vitest";
import { createCertificate } from "../support/certificate.ts";
import { startNats } from "../support/nats.ts";
import { describeWith } from "../support/needs.ts";
import { ROOT } from "../support/paths.ts";
import { own, startTestRelay, viewQuery, watchThrough } from "../support/relay.ts";
import { spawnMien, startTestServer, temporaryFolder } from "../support/server.ts";
import { watchMessages } from "../support/stream-client.ts";

async function expectShowToPass(publisherNats, relayNats = publisherNats) {
  const server = await own(startTestServer({ nats: publisherNats }));
  const relay = await startTestRelay(relayNats);
  const { avatar } = (await watchThrough(relay, server)).connection.stage.performers[0];
  const response = await fetch(new URL(`../${avatar.url}${viewQuery(server)}`, relay.viewer));
  expect(Buffer.from(await response.arrayBuffer()).toString("latin1", 0, 4)).toBe("glTF");
  expect([...server.notices, ...relay.notices].filter(({ code }) => code.startsWith("NATS"))).toEqual([]);
  return server;
}

/** The kind of token that the `nsc` tool issues. */
function issueJwt(issuer, subject, nats) {
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const claims = { iat: 1, iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
  const signed = `${encode({ typ: "JWT", alg: "ed25519-nkey" })}.${encode(claims)}`;
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
}

describeWith(["nats-server", "openssl"], "NATS credentials and TLS", () => {
  test("the documented users and permissions carry a show, and a relay's login cannot publish one", async () => {
    const [, config] = readFileSync(join(ROOT, "docs", "streaming.md"), "utf8").match(/```conf\n([^`]+)```/);
    const { address } = await own(
      startNats(config.replace("SHOW_PASSWORD", "p@ss/1").replace("RELAY_PASSWORD", "two")),
    );
    const relayLogin = { url: `nats://relay:two@${address}` };
    await expectShowToPass({ url: `nats://show:p%40ss%2F1@${address}` }, relayLogin);

    await expect(startTestRelay({ url: `nats://relay:wrong@${address}` })).rejects.toMatchObject({
      code: "NATS_REFUSED",
    });
    const { notices } = await own(startTestServer({ nats: relayLogin }));
    await expect.poll(() => notices.map(({ message }) => message).join()).toMatch(/Permissions Violation/);
  });

  test("a token in the URL logs in, and a server without it says so and keeps running", async () => {
    const { address, url } = await own(startNats('authorization { token: "s3cret" }'));
    await expectShowToPass({ url: `s3cret@${address}` });
    const refused = await own(startTestServer({ nats: { url } }));
    await expect
      .poll(async () => (await refused.call("GET", "/status")).nats)
      .toMatchObject({ connected: false, problem: { code: "NATS_REFUSED" } });
  });

  test("a .creds file logs in", async () => {
    const [operator, account, user] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createUser()];
    const limits = { subs: -1, data: -1, payload: -1 };
    const accountJwt = issueJwt(operator, account, { type: "account", limits: { ...limits, conn: -1 } });
    const { url } = await own(
      startNats(`operator: "${issueJwt(operator, operator, { type: "operator" })}"
        resolver: MEMORY
        resolver_preload: { ${account.getPublicKey()}: "${accountJwt}" }`),
    );
    const block = (title, text) => `-----BEGIN ${title}-----\n${text}\n------END ${title}------\n`;
    const creds = join(temporaryFolder(), "user.creds");
    const userJwt = issueJwt(account, user, { type: "user", ...limits });
    writeFileSync(creds, `${block("NATS USER JWT", userJwt)}\n${block("USER NKEY SEED", Buffer.from(user.getSeed()))}`);
    await expectShowToPass({ url, creds });
    await expect(startTestRelay({ url })).rejects.toMatchObject({ code: "NATS_REFUSED" });
    writeFileSync(creds, "not credentials");
    await expect(startTestRelay({ url, creds })).rejects.toThrow(/credentials/);
  });

  test("mutual TLS carries a show to a relay that serves HTTPS", async () => {
    const { cert, key } = createCertificate();
    const { address } = await own(
      startNats(`tls { cert_file: "${cert}", key_file: "${key}", ca_file: "${cert}", verify: true }`),
    );
    const url = `tls://${address}`;
    const server = await expectShowToPass({ url, ca: cert, cert, key });

    const flags = ["--nats-ca", cert, "--nats-cert", cert, "--nats-key", key, "--cert", cert, "--key", key];
    const env = { ...process.env, MIEN_NATS: url };
    const relay = await own(spawnMien(["relay", ...flags, "--host", "127.0.0.1", "--port", "0", "--json"], { env }));
    expect(relay.stream).toMatch(/^wss:/);
    await expect.poll(() => watchMessages(relay.stream + viewQuery(server), { ca: readFileSync(cert) })).toBeDefined();
    const viewer = await watchMessages(relay.stream + viewQuery(server), { ca: readFileSync(cert) });
    await expect.poll(() => viewer.binary.length).toBeGreaterThan(5);

    await expect(startTestRelay({ url, cert, key })).rejects.toThrow(/self-signed/);
    await expect(startTestRelay({ url, ca: cert })).rejects.toMatchObject({ code: "NATS_UNREACHABLE" });
  });

  test("tls:// refuses a server without TLS, and one whose certificate is for another address", async () => {
    const plain = await own(startNats());
    await expect(startTestRelay({ url: `tls://${plain.address}` })).rejects.toThrow(/tls/i);
    const { cert, key } = createCertificate("127.0.0.2");
    const { address } = await own(startNats(`tls { cert_file: "${cert}", key_file: "${key}" }`));
    await expect(startTestRelay({ url: `tls://${address}`, ca: cert })).rejects.toThrow(/does not match/);
  });
});
