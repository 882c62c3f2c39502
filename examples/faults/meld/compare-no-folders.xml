<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="22d503f7" kind="exception" delay-ms="0">
    <Message>IndexError: list index out of range</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>button:Start_a_new_comparison</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Start a new comparison"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/button:Folder</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Folder"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/button:Compare</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Compare"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
