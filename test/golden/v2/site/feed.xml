<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>ni:///sha-256;2xGDaOvaH-PMcjj8t0AtX88cGwRSKQIeaxasGCbVJhs</id>
<title>Verdicts: what changed</title>
<updated>2026-12-30T05:49:06Z</updated>
<author><name>probeseal/de46272a494fb2e73e2cc4bd4d8e9877</name></author>
<generator>probeseal</generator>
<link rel="self" href="feed.xml"/>
<link href="index.html"/>
<entry>
<id>ni:///sha-256;-u5AaEMTS_TtoNmovhmAWHYF2EcShYC78Zx9XsmUzvY</id>
<title>inkwell: the run of 2026-09-05 was retracted</title>
<updated>2026-12-30T05:49:06Z</updated>
<link href="runs/bafyreidpdqdbhpqpjsksh2ry3hiit2uxionopf6hcbhm5gixau5tklhk6u.html"/>
<category term="inkwell"/>
<summary>stale</summary>
</entry>
<entry>
<id>ni:///sha-256;vKzFlpxZ0ZOvU57sn0lw_RoWfw-dEQda-CfZDlrAtz8</id>
<title>inkwell: the run of 2026-09-05 had a file purged</title>
<updated>2026-12-30T05:49:05Z</updated>
<link href="runs/bafyreidpdqdbhpqpjsksh2ry3hiit2uxionopf6hcbhm5gixau5tklhk6u.html"/>
<category term="inkwell"/>
<summary>test</summary>
</entry>
<entry>
<id>ni:///sha-256;1XLBrbEGTUTmG4GXbBUpX9HLoHdBmoVHrSOgC-rDHWk</id>
<title>papyra: first run: completed, 98</title>
<updated>2026-12-30T05:49:05Z</updated>
<link href="runs/bafyreigj424pqevr4t3mkqqacgb7upwfn7ycnryjvy65uv5bj6h26nx6vy.html"/>
<category term="papyra"/>
<summary>Probed on 2026-09-05. Audit: verified, level stated.</summary>
</entry>
<entry>
<id>ni:///sha-256;4y3NoU6JSYdrfDyPe8yyfaIE-KkTx3k0lGtgqA6dPxs</id>
<title>quillbase: changed: blocked, 59</title>
<updated>2026-12-30T05:49:02Z</updated>
<link href="compare.html#compare=bafyreigevmci3ol2mtlby7tpaq7dll2bsfduii5yjzceqymrxyj2nc5v4q..bafyreihy6mnxmd2f44uucrc47ubafzael6u2oxkywmejcxavrrkd2ppkqa"/>
<category term="quillbase"/>
<summary>Moved: level evidenced → stated, new rubric. Probed on 2026-09-05. Audit: verified, level stated.</summary>
</entry>
<entry>
<id>ni:///sha-256;d9B5MbU4WlAK5OWL1FVcXPcir6-Ej4qDqYBonYnm2ys</id>
<title>quillbase: improved: completed, 98 (+39)</title>
<updated>2026-12-30T05:49:01Z</updated>
<link href="compare.html#compare=bafyreihy6mnxmd2f44uucrc47ubafzael6u2oxkywmejcxavrrkd2ppkqa..bafyreifqarzmd7y2jf6v3ln7u3mhus7gy2wa5dkxevgkmz3rrqzeqdcjpi"/>
<category term="quillbase"/>
<summary>Moved: verdict blocked → completed, blocker sms → none, level stated → evidenced, new rubric, access 0 → 25, completion 8 → 20. Probed on 2026-10-05. Audit: verified, level evidenced.</summary>
</entry>
<entry>
<id>ni:///sha-256;SYVvck2uvVil93EIDhk4pOGY4Lca66WfexAd-X5unSA</id>
<title>quillbase: first run: blocked, 59</title>
<updated>2026-12-30T05:48:59Z</updated>
<link href="runs/bafyreigevmci3ol2mtlby7tpaq7dll2bsfduii5yjzceqymrxyj2nc5v4q.html"/>
<category term="quillbase"/>
<summary>Probed on 2026-09-05. Audit: verified, level evidenced.</summary>
</entry>
</feed>
