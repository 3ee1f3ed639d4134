<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, which would also fix its users' versions of JUnit, ASM and Jackson. -->
  <groupId>io.millrace</groupId>
  <artifactId>millrace-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>The versions of Millrace's libraries</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-grammar</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-compiler</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-connector-file</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-connector-http</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-connector-mail</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-connector-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-connector-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-metrics</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-testing</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.millrace</groupId>
        <artifactId>millrace-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- `mvn spotless:apply` stops at a module that does not know the plugin. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
