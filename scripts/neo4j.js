// Fetches Neo4j Community from Maven Central, for the tests and the benchmark only. It needs Java 17 or 21, and Maven.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const VERSION = '5.26.30';
const folder = resolve('node_modules', '.cache', 'neo4j');
const stamp = join(folder, VERSION);

const POM = `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>mapwright</groupId>
  <artifactId>test-neo4j</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>${VERSION}</version></dependency>
  </dependencies>
</project>`;

const runs = (command, options) => spawnSync(command, { shell: true, stdio: 'inherit', ...options }).status === 0;

if (!existsSync(stamp)) {
  if (!runs('mvn --version', { stdio: 'ignore' }) && process.getuid?.() === 0 && existsSync('/etc/debian_version'))
    runs('apt-get update -qq && apt-get install -y -qq maven default-jre-headless');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'pom.xml'), POM);
  if (!runs('mvn --quiet --batch-mode dependency:copy-dependencies -DoutputDirectory=lib', { cwd: folder })) {
    console.error('Neo4j could not be fetched. Install Java and Maven, and put mvn on the PATH.');
    process.exit(1);
  }
  writeFileSync(stamp, '');
}
