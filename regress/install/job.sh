#!/bin/sh
# The main job, for an installed Toyon: a task, an agent's turn, a diff, landing.

set -eux
cd
export TOYON_PREFETCH=off
[ "$(id -u)" -ne 0 ]

mkdir -p .toyon
cat >.toyon/agents.json <<EOF
{"scripted": {"name": "Scripted", "command": "node", "read": ["/opt/regress"],
	"args": ["/opt/regress/fixtures/agent.mjs"]}}
EOF
git config --global user.name Ann
git config --global user.email ann@example.test
git init -q -b main shop
cd shop
git commit -q --allow-empty -m Start

task=$(node --input-type=module -e '
	import { script } from "/opt/regress/fixtures/script.mjs";
	console.log(script({ run: "echo hello >greeting" }, { say: "Done." }));')

toyonctl doctor
id=$(toyonctl new --agent scripted --title greet "$task")
toyonctl wait "$id"
toyonctl diff "$id" | grep -x +hello
toyonctl land "$id" -m Greet
[ "$(git show main:greeting)" = hello ]
